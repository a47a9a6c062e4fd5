package eu.iv4xr.rl.runtime.isolation;

import static eu.iv4xr.rl.runtime.isolation.Fixture.compile;
import static eu.iv4xr.rl.runtime.isolation.Fixture.env;
import static eu.iv4xr.rl.runtime.isolation.Fixture.isolate;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreadUseTest {
  private static final String LIBRARY =
      """
      public class Library { ThreadLocal<Integer> local;
        public int plain() { return 1; }
        public int perThread() { return local.get(); }
        public String toString() { return "" + perThread(); } }
      """;

  private static final String PLAIN =
      """
      public class Plain { ThreadLocal<Integer> local;
        public int plain() { return 1; }
        public int unused() { return local.get(); } }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ANY | static int n; | synchronized (Env.class) { n += Math.random(); }
          ANY | | new Plain().plain();
          ANY | | System.getLogger("app").log(System.Logger.Level.INFO, "step");
          ANY | | Thread.sleep(1); Thread.currentThread().interrupt();
          ANY | | java.util.concurrent.ThreadLocalRandom.current().nextInt();
          FIXED | static final ThreadLocal<Random> R = ThreadLocal.withInitial(Random::new); | R.get();
          FIXED | static class Local extends ThreadLocal<String> {} | new Local().get();
          FIXED | java.util.concurrent.locks.Lock l = new java.util.concurrent.locks.ReentrantLock(); | l.lock();
          FIXED | Thread owner; | owner = Thread.currentThread();
          FIXED | | Supplier<Thread> s = Thread::currentThread;
          FIXED | | String.valueOf(new Library());
          FIXED | | Class.forName(toString());
          FIXED | ThreadLocal<String> l; java.util.concurrent.CountDownLatch c; | l.get(); c.await();
          OWN | ThreadLocal<String> l; Thread t; | l.get(); t.start(); wait();
          OWN | ThreadLocal<String> l; | l.get(); wait(10);
          OWN | | Class.forName(toString()); wait();
          OWN | ThreadLocal<String> l; | l.get(); Thread.sleep(1);
          OWN | ThreadLocal<String> l; java.net.Socket s; | l.get(); s.getInputStream().read();
          OWN | ThreadLocal<String> l; java.util.concurrent.Future<?> f; | l.get(); f.get();
          OWN | native void tick(); | tick();
          """)
  void theCodeThatAnEnvironmentCanReachDecidesItsUseOfThreads(
      ThreadUse expected, String members, String step) throws Exception {
    compile(folder, LIBRARY, PLAIN, env(members == null ? "" : members, step + " return 0;"));
    assertEquals(expected, isolate(folder).threadUse());
  }

  @ParameterizedTest
  @CsvSource({
    "FIXED, org.h2.Driver # in memory",
    "OWN, org.postgresql.Driver",
    "OWN, org.h2.Driver;org.postgresql.Driver",
    "OWN, # none is listed"
  })
  void aQueryCountsAsWaitingUnlessEveryDatabaseIsEmbedded(ThreadUse expected, String drivers)
      throws Exception {
    compile(folder, env("", "java.sql.DriverManager.getConnection(toString()); return 0;"));
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve("java.sql.Driver"), drivers.replace(";", "\r\n"));
    assertEquals(expected, isolate(folder).threadUse());
  }
}
