package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.reflect.Reflection;
import eu.iv4xr.rl.environment.testing.episodes.Episode;
import eu.iv4xr.rl.environment.testing.episodes.Shrinker;
import eu.iv4xr.rl.search.findings.Fault;
import eu.iv4xr.rl.search.findings.Script;
import eu.iv4xr.rl.search.findings.Sighting;
import eu.iv4xr.rl.search.probes.Constants;
import eu.iv4xr.rl.search.probes.Feedback;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs the system in this JVM, on threads that the calling thread watches. */
final class LocalArena implements Arena {
  private static final double SHORTEST_WAIT = 0.02;
  private static final double LONGEST_WAIT = 0.25;

  /** Unwinds a wait for a worker that hangs. */
  private static final class Hang extends Exception {
    private static final long serialVersionUID = 1;
    final Sighting sighting;

    Hang(Sighting sighting) {
      this.sighting = sighting;
    }
  }

  private final Settings settings;
  private final Path journals;
  private final List<Worker> workers = new ArrayList<>();
  private Subject subject;
  private byte[] coverage;
  private boolean hung;

  /**
   * @param journals a folder for each instance's {@link Journal}; null for none
   */
  LocalArena(Settings settings, Path journals) {
    this.settings = settings;
    this.journals = journals;
  }

  /** Whether a thread has been left behind. */
  boolean hasHung() {
    return hung;
  }

  private Worker worker(int index) {
    if (subject == null) {
      subject = new Subject(settings);
    }
    while (workers.size() <= index) {
      Path file = journals == null ? null : journals.resolve(workers.size() + ".journal");
      workers.add(new Worker(subject, file == null ? null : new Journal(file)));
    }
    return workers.get(index);
  }

  @Override
  public void search(long seed, int instances, Listener<Progress> listener) {
    Tally tally = new Tally();
    SplittableRandom seeds = new SplittableRandom(seed);
    List<CompletableFuture<?>> tasks = new ArrayList<>();
    for (int i = 0; i < instances; i++) {
      Worker worker = worker(i);
      Subject searched = subject;
      SplittableRandom random = seeds.split();
      tasks.add(
          worker.submit(
              instance -> {
                new Searcher<>(instance, searched, worker.feedback, tally, random).run();
                return null;
              }));
    }
    try {
      watch(
          tasks,
          tally.news,
          tally::seconds,
          () -> {
            boolean listening = tally.hasStarted() && !tally.stopped;
            double left = listening ? listener.hear(tally.take(newCoverage())) : LONGEST_WAIT;
            tally.stopped |= left <= 0;
            return left;
          });
    } catch (Hang hang) {
      tally.add(hang.sighting);
    } finally {
      tally.stopped = true;
      if (tally.hasStarted()) {
        listener.hear(tally.take(newCoverage()));
      }
    }
    closeFrom(1);
  }

  private byte[] newCoverage() {
    byte[] before = coverage;
    coverage = subject.meter == null ? null : subject.meter.dump();
    return Arrays.equals(before, coverage) ? null : coverage;
  }

  @Override
  public Outcome play(Episode episode, Care care) {
    try {
      return await(instance -> instance.play(episode, care), () -> LONGEST_WAIT);
    } catch (Hang hang) {
      return new Outcome(hang.sighting, null);
    }
  }

  @Override
  public boolean shrink(Fault fault, Episode failing, Listener<Episode> listener) {
    AtomicReference<Episode> best = new AtomicReference<>(failing);
    AtomicBoolean goOn = new AtomicBoolean(true);
    Feedback feedback = worker(0).feedback;
    Constants constants = subject.probes.constants();
    Function<Instance<?, ?>, Episode> task =
        instance -> {
          SplittableRandom random = new SplittableRandom(failing.seed());
          Draws draws = new Draws(instance, feedback, constants, random);
          feedback.startEpisode(false);
          Care care = Care.of(fault, false);
          return new Shrinker(
                  failing, each -> instance.play(each, care).endingIn(fault), goOn::get, best::set)
              .shrinkFurther(() -> draws.any(instance.form), random);
        };
    try {
      await(
          task,
          () -> {
            double left = listener.hear(best.get());
            goOn.compareAndSet(true, left > 0);
            return left;
          });
      return true;
    } catch (Hang hang) {
      return false;
    } finally {
      goOn.set(false);
      listener.hear(best.get());
    }
  }

  @Override
  public Script describe(Episode episode) {
    return worker(0)
        .submit(instance -> Script.of(instance.environment, settings.environment, episode))
        .handle((script, error) -> script)
        .completeOnTimeout(null, settings.timeout.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private <T> T await(Function<Instance<?, ?>, T> task, Supplier<Double> meanwhile) throws Hang {
    CompletableFuture<T> result = worker(0).submit(task);
    long start = System.nanoTime();
    watch(List.of(result), new Semaphore(0), () -> (System.nanoTime() - start) / 1e9, meanwhile);
    return result.join();
  }

  /**
   * Waits for tasks, and throws what any of them throws.
   *
   * @param meanwhile runs now and then, and when there is news; it returns the seconds that are
   *     left
   */
  private void watch(
      List<CompletableFuture<?>> tasks,
      Semaphore news,
      Supplier<Double> clock,
      Supplier<Double> meanwhile)
      throws Hang {
    for (CompletableFuture<?> task : tasks) {
      var unused = task.whenComplete((result, error) -> news.release());
    }
    double longest = Math.min(LONGEST_WAIT, settings.hang.toNanos() / 1e10);
    double left = longest;
    while (!areDone(tasks)) {
      double wait = Math.min(longest, Math.max(SHORTEST_WAIT, clock.get() / 8));
      long nanos = (long) (1e9 * (left > 0 ? Math.min(left, wait) : wait));
      try {
        nanos = news.tryAcquire(nanos, TimeUnit.NANOSECONDS) ? 0 : nanos;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("the search was interrupted", e);
      }
      for (Worker worker : List.copyOf(workers)) {
        Sighting hang = worker.look(nanos, clock.get());
        if (hang != null) {
          hung = true;
          workers.remove(worker);
          worker.abandon();
          throw new Hang(hang);
        }
      }
      left = meanwhile.get();
    }
  }

  private static boolean areDone(List<CompletableFuture<?>> tasks) {
    boolean done = true;
    for (CompletableFuture<?> task : tasks) {
      done &= task.isDone();
      if (task.isCompletedExceptionally()) {
        throw Reflection.<RuntimeException>rethrow(
            task.handle((result, error) -> error.getCause()).join());
      }
    }
    return done;
  }

  @Override
  public boolean outlivesFatalFaults() {
    return false;
  }

  /** An instance that fails to close, or takes too long, must not cost the findings. */
  private void closeFrom(int first) {
    List<Worker> closing = workers.subList(Math.min(first, workers.size()), workers.size());
    Duration patience = hung ? Duration.ofSeconds(1) : settings.timeout;
    CompletableFuture.allOf(
            closing.stream().map(Worker::close).toArray(CompletableFuture<?>[]::new))
        .exceptionally(error -> null)
        .completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    closing.forEach(Worker::abandon);
    closing.clear();
  }

  @Override
  public void close() {
    closeFrom(0);
    subject = null;
  }
}
