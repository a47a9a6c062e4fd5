package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.reflect.Construction;
import eu.iv4xr.rl.environment.testing.Harness;
import eu.iv4xr.rl.runtime.isolation.InScope;
import eu.iv4xr.rl.runtime.isolation.InstanceScope;
import eu.iv4xr.rl.runtime.isolation.Isolation;
import eu.iv4xr.rl.search.findings.SetupException;
import eu.iv4xr.rl.search.probes.CoverageMeter;
import eu.iv4xr.rl.search.probes.ProbeWriter;
import eu.iv4xr.rl.search.probes.Scope;
import java.util.function.Supplier;

/** One copy of the system's code, with probes, from which instances are made. */
final class Subject {
  final Settings settings;
  final Scope scope;
  final ProbeWriter probes = new ProbeWriter();

  /** Null without JaCoCo. */
  final CoverageMeter meter;

  private final Isolation isolation;

  Subject(Settings settings) {
    this.settings = settings;
    scope = settings.scope();
    meter = settings.measures() ? CoverageMeter.find().orElse(null) : null;
    isolation = Isolation.probed(settings.environment, settings.shared, this::instrument);
    isolation.environment().getClassLoader().setDefaultAssertionStatus(true);
  }

  private byte[] instrument(String name, byte[] original) {
    if (!settings.measures() || !scope.includes(name)) {
      return original;
    }
    // JaCoCo goes first, as it knows a class by the checksum of its file.
    byte[] measured = meter == null ? original : meter.instrument(name, original);
    return settings.policy.equals(Settings.GUIDED) ? probes.probe(measured) : measured;
  }

  /** A new instance with static state of its own. Only the calling thread may use it. */
  RLEnvironment<?, ?> make() {
    InstanceScope own = isolation.newScope();
    own.enter();
    try {
      Supplier<?> constructor = prepare();
      return new InScope<>(Harness.make(() -> (RLEnvironment<?, ?>) constructor.get()), own);
    } catch (Throwable e) {
      own.close();
      throw e;
    }
  }

  private Supplier<?> prepare() {
    try {
      return Construction.prepare(isolation.environment(), settings.config);
    } catch (IllegalArgumentException e) {
      throw new SetupException("bad config: " + e.getMessage(), null);
    }
  }
}
