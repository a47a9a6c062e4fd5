package eu.iv4xr.rl.search;

import eu.iv4xr.rl.search.findings.Finding;
import eu.iv4xr.rl.search.findings.Report;
import eu.iv4xr.rl.search.findings.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Runs a search for {@code iv4xrl explore}, with the system in other JVMs. It talks to Python over
 * its standard streams, as protocol/search.md specifies.
 */
public final class Supervisor implements Campaign.Observer {
  private static final long LOOK_NANOS = 20_000_000;
  private static final int RECORDED = 'y';

  private final Campaign campaign;
  private final Settings settings;
  private final Map<String, Object> request;
  private final AtomicBoolean recorded = new AtomicBoolean();

  public Supervisor(Class<?> environment, Map<String, Object> request) {
    this.request = request;
    settings = new Settings(environment);

    settings.config = field("config");
    settings.policy = field("policy");
    settings.policyAddress = field("policy_address");
    settings.coverage = field("coverage");
    settings.sources = field("sources");
    settings.shared = field("share");
    settings.seed = number("seed", 0).longValue();
    settings.seconds = number("seconds", 0).doubleValue();
    settings.shrinkSeconds = number("shrink_seconds", 0).doubleValue();
    settings.hang = duration("hang_seconds");
    settings.timeout = duration("timeout");
    settings.instances = number("instances", settings.instances).intValue();
    settings.depth = number("depth", settings.depth).intValue();
    settings.maxFindings = number("max_findings", settings.maxFindings).intValue();
    settings.maxEpisodeSteps =
        request.get("max_episode_steps") instanceof Long n ? n.intValue() : null;
    campaign = new Campaign(settings, Path.of(this.<String>field("out")), this);
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private <T> T field(String key) {
    return (T) request.get(key);
  }

  private Number number(String key, Number otherwise) {
    return (Number) Objects.requireNonNullElse(request.get(key), otherwise);
  }

  private Duration duration(String key) {
    return Duration.ofNanos((long) (1e9 * number(key, 0).doubleValue()));
  }

  /** A signal that ends this JVM first stops the search, and waits for its report. */
  public void run() {
    Thread listener = new Thread(this::listen, "iv4xrl-requests");
    listener.setDaemon(true);
    listener.start();
    CompletableFuture<Void> over = new CompletableFuture<>();
    Runnable stop = () -> campaign.stop(Campaign.Stage.SEARCHING);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  stop.run();
                  over.join();
                }));
    int jvms = this.<Boolean>field("jvm_each") ? settings.instances : 1;
    try {
      campaign.run(
          Stream.generate(() -> new ForkedArena(settings, field("command"), stop))
              .limit(jvms)
              .toList(),
          List.of());
      tell(Map.of("event", "done"));
    } catch (SetupException | UncheckedIOException e) {
      fail(e.getMessage());
    } catch (CompletionException e) {
      fail(e.getCause().getMessage());
    } finally {
      over.complete(null);
    }
  }

  /** It polls, since a thread that is blocked on stdin hangs the loading of DLLs on Windows. */
  @SuppressWarnings("EnumOrdinal")
  private void listen() {
    try {
      while (true) {
        int code = System.in.available() > 0 ? System.in.read() : -1;
        if (code == RECORDED) {
          recorded.set(true);
        } else if (code >= 0) {
          campaign.stop(Campaign.Stage.values()[code - '0']);
        } else {
          LockSupport.parkNanos(LOOK_NANOS);
        }
      }
    } catch (IOException closed) {
      campaign.stop(Campaign.Stage.SEARCHING);
    }
  }

  public static void fail(String message) {
    tell(Map.of("event", "failed", "message", String.valueOf(message)));
  }

  private static synchronized void tell(Map<String, ?> event) {
    System.out.println("\u001e" + Report.line(event));
    System.out.flush();
  }

  @Override
  @SuppressWarnings("EnumOrdinal")
  public void progress(Campaign.Stage now, double done, double total, long steps, int findings) {

    tell(
        Map.of(
            "event",
            "progress",
            "stage",
            now.ordinal(),
            "done",
            done,
            "total",
            total,
            "steps",
            steps,
            "findings",
            findings));
  }

  @Override
  public boolean trace(Finding finding, String path) {
    tell(Map.of("event", "trace", "path", path, "finding", Report.data(finding)));
    while (!recorded.get() && !campaign.isStopped(Campaign.Stage.CONFIRMING)) {
      LockSupport.parkNanos(LOOK_NANOS);
    }
    return recorded.getAndSet(false);
  }
}
