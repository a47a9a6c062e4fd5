package eu.iv4xr.rl.coverage;

import java.util.concurrent.atomic.AtomicInteger;

/** A class with probes, and what all of this JVM has reached of it. Its copies count as one. */
final class MeasuredClass {
  private static final AtomicInteger DISCOVERIES = new AtomicInteger();

  /** JaCoCo's checksum of the class file. */
  final long id;

  /** With slashes. */
  final String name;

  final boolean[] total;

  /** For each probe, the source line that ends at it. */
  private final int[] lines;

  private final int[] discovered;

  MeasuredClass(long id, String name, int[] lines) {
    this.id = id;
    this.name = name;
    this.lines = lines;
    total = new boolean[lines.length];
    discovered = new int[lines.length];
  }

  /** Notes that an instance reached a probe. The result is higher the later that first happened. */
  int reach(int probe) {
    // Racing threads may both number a probe, and either number will do.
    if (discovered[probe] == 0) {
      discovered[probe] = DISCOVERIES.incrementAndGet();
      total[probe] = true;
    }
    return discovered[probe];
  }

  String place(int probe) {
    return name.replace('/', '.') + ":" + lines[probe];
  }
}
