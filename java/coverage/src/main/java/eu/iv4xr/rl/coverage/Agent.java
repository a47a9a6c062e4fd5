package eu.iv4xr.rl.coverage;

import eu.iv4xr.rl.environment.testing.Harness;
import eu.iv4xr.rl.runtime.Launcher;
import eu.iv4xr.rl.runtime.isolation.Isolation;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/** Instruments the classes in scope as they load, through whichever loader. */
public final class Agent implements ClassFileTransformer {
  private final Scope scope;

  private Agent(Scope scope) {
    this.scope = scope;
  }

  public static void premain(String unused, Instrumentation instrumentation) throws IOException {
    Scope scope = new Scope();
    if (scope.classFiles(1).isEmpty()) {
      Launcher.refuseToStart(
          "the coverage patterns ("
              + scope
              + ") match no class on the class path; write them as com.acme.* or com.acme.Shop");
    }
    Agent agent = new Agent(scope);
    instrumentation.addTransformer(agent);
    Isolation.instrumentWith(agent::instrument);
    Harness.measureWith(Measured::make);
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
    try {
      return scope.includes(name) ? Instrumenter.instrument(name, bytes) : bytes;
    } catch (RuntimeException e) {
      // The JVM would drop the exception without a word.
      System.err.println("iv4xrl: the coverage of " + name + " cannot be measured: " + e);
      return bytes;
    }
  }

  private static boolean seesProbes(ClassLoader loader) {
    try {
      return loader.loadClass(Probes.class.getName()) == Probes.class;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
