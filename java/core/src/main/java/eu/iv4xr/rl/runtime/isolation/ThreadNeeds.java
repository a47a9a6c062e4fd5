package eu.iv4xr.rl.runtime.isolation;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells from a system's calls into the JDK what its instances need of threads. Results rest on
 * whether one can notice its thread. Whether it can wait decides only their speed.
 */
final class ThreadNeeds {
  private static final Pattern NOTICES =
      Pattern.compile(
          """
          java/lang/((Inheritable)?ThreadLocal\\..*|Thread\\.currentThread)\
          |java/util/concurrent/locks/(Reentrant.*|LockSupport\\..*)\
          |.*/(MDC|NDC|ThreadContext)\\..*\
          """);

  /** Waits for the clock, for another process, or for a thread that the system did not start. */
  private static final Pattern WAITS =
      Pattern.compile(
          """
          java/lang/(Thread\\.sleep|Process\\w*\\..*|Runtime\\.exec)|java/rmi/.*\
          |java/(net|nio/channels)/(\\w*Socket\\w*|Selector|\\w*Connection|http/\\w+)\\..*\
          |java/net/URL\\.open\\w+|java/util/concurrent/(\\w+\\.sleep|DelayQueue\\..*)\
          |java/util/concurrent/locks/\\w+\\.(park|await)(Nanos|Until)\
          |.*\\.invokeAndWait|eu/iv4xr/rl/environment/loop/.*\
          """);

  private static final Pattern WAITS_FOR_THREAD =
      Pattern.compile(
          """
          java/lang/(Thread\\.join|Object\\.wait)\
          |java/util/concurrent/(locks/)?\\w+\\.(await\\w*|acquire\\w*|park|join|take\\w*\
          |invoke\\w*|exchange|arriveAndAwaitAdvance)\
          |java/util/concurrent/(\\w*(Future|Task)\\w*\\.get|\\w*(Blocking|Synchronous|Transfer)\\w+\\.(put|poll)\\w*)\
          """);

  private static final Pattern STARTS_THREAD =
      Pattern.compile(
          """
          java/lang/Thread(\\$\\w+)*\\.start\\w*|javax?/(util|swing)/(Timer|Swing\\w+)\\..*|java/awt/EventQueue\\..*\
          |java/util/concurrent/(\\w*(Executor|ForkJoin|Future|CompletionStage)\\w*)\\..*\
          """);

  private static final Pattern QUERIES = Pattern.compile("java/sql/(?!Date|Time|SQL)\\w+\\..*");

  /** The drivers of databases that run inside the JVM, where a query computes and does not wait. */
  private static final Pattern EMBEDDED_DRIVER =
      Pattern.compile("org\\.(h2|hsqldb|apache\\.derby\\.(iapi\\.)?jdbc\\.Auto).*");

  private static final Pattern NATIVE =
      Pattern.compile("java/lang/((System|Runtime)\\.load(Library)?|foreign/Linker\\..*)");

  private final ClassLoader loader;
  private boolean notices;
  private boolean waits;
  private boolean waitsForThread;
  private boolean startsThread;
  private boolean queries;

  ThreadNeeds(ClassLoader loader) {
    this.loader = loader;
  }

  /**
   * @param method such as {@code java/lang/Thread.sleep}
   */
  void call(String method, String descriptor) {
    notices |= NOTICES.matcher(method).matches();
    startsThread |= STARTS_THREAD.matcher(method).matches();
    if (WAITS_FOR_THREAD.matcher(method).matches()) {
      waitsForThread = true;
      waits |= descriptor.matches("\\([^)]*(J|Ljava/time/Duration;).*"); // It has a timeout.
    } else if (!queries && QUERIES.matcher(method).matches()) {
      queries = true;
      waits |= !databasesAreEmbedded();
    }
    waits |= WAITS.matcher(method).matches();
    if (NATIVE.matcher(method).matches()) {
      assumeTheWorst();
    }
  }

  /** For native code, and for a system too large to examine. */
  void assumeTheWorst() {
    notices = true;
    waits = true;
  }

  boolean waits() {
    return waits;
  }

  /**
   * @param unseenCode whether the system may run code that was not examined
   */
  ThreadUse use(boolean unseenCode) {
    if (!notices && !unseenCode) {
      return ThreadUse.ANY;
    }
    boolean otherThreads = startsThread || unseenCode;
    return waits || (waitsForThread && otherThreads) ? ThreadUse.OWN : ThreadUse.FIXED;
  }

  private boolean databasesAreEmbedded() {
    List<String> drivers =
        loader
            .resources("META-INF/services/java.sql.Driver")
            .flatMap(list -> read(list).replaceAll("#.*", "").lines())
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .toList();
    return !drivers.isEmpty() && drivers.stream().allMatch(EMBEDDED_DRIVER.asMatchPredicate());
  }

  private static String read(URL list) {
    try (InputStream in = list.openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
