package eu.iv4xr.rl.coverage;

import eu.iv4xr.rl.environment.testing.Harness;
import eu.iv4xr.rl.runtime.Launcher;
import eu.iv4xr.rl.runtime.isolation.Isolation;
import eu.iv4xr.rl.search.probes.Scope;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.List;

/** Instruments the classes in scope as they load, through whichever loader. */
public final class Agent implements ClassFileTransformer {
  private final Scope scope;

  private Agent(Scope scope) {
    this.scope = scope;
  }

  public static void premain(String unused, Instrumentation instrumentation) {
    Scope scope = scope();
    scope.whyEmpty().ifPresent(Launcher::refuseToStart);
    Agent agent = new Agent(scope);
    instrumentation.addTransformer(agent);
    Isolation.instrumentWith(agent::instrument);
    Harness.measureWith(Measured::make);
  }

  /** The classes that the system property {@code iv4xrl.coverage} names. */
  static Scope scope() {
    return Scope.of(List.of(System.getProperty("iv4xrl.coverage", "*").split(":", -1)));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (loader == null || name == null || Isolation.rewrites(loader) || !scope.includes(name)) {
      return null;
    }
    return seesProbes(loader) ? instrument(name, bytes) : null;
  }

  private byte[] instrument(String name, byte[] bytes) {
    return scope.includes(name) ? Instrumenter.instrumentOrWarn(name, bytes) : bytes;
  }

  private static boolean seesProbes(ClassLoader loader) {
    try {
      return loader.loadClass(Probes.class.getName()) == Probes.class;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
