package eu.iv4xr.rl.runtime;

import java.util.Locale;

/** A bound on what clients can ask of a server. Each is also an option of its command line. */
public enum Limit {
  MESSAGE_BYTES(16 << 20, "bytes in one request"),
  NESTING(32, "depth of config, options and arguments"),
  VALUES(500_000, "items of lists, maps and sequences in one request"),
  SESSIONS(1024, "clients at once"),
  INSTANCES(100_000, "environment instances of all clients together"),
  SNAPSHOTS(100_000, "live snapshots of one client"),
  SNAPSHOT_BYTES(256 << 20, "bytes of the histories that all clients' snapshots hold");

  final int standard;
  final String meaning;

  Limit(int standard, String meaning) {
    this.standard = standard;
    this.meaning = meaning;
  }

  String option() {
    return "max-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
