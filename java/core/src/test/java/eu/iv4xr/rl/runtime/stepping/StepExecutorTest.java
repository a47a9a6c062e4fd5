package eu.iv4xr.rl.runtime.stepping;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.runtime.isolation.ThreadUse;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StepExecutorTest {
  private static final int SIZE = 24;
  private static final int[] ALL = IntStream.range(0, SIZE).toArray();

  private static StepExecutor executor(ThreadUse use) {
    return StepExecutor.of(SIZE, use, Optional.empty(), "test");
  }

  /** Runs the job for random rows, in each of the three ways, and counts what it asked for. */
  private static int[] runAtRandom(StepExecutor executor, IntConsumer job) {
    Random random = new Random(0);
    int[] asked = new int[SIZE];
    Semaphore finished = new Semaphore(0);
    for (int round = 0; round < 600; round++) {
      int[] rows = random.ints(random.nextInt(2 * SIZE), 0, SIZE).distinct().toArray();
      Arrays.stream(rows).forEach(row -> asked[row]++);
      switch (random.nextInt(3)) {
        case 0 -> executor.run(rows, job);
        case 1 -> executor.step(rows, job);
        default -> {
          executor.start(rows, job.andThen(row -> finished.release()));
          finished.acquireUninterruptibly(rows.length);
        }
      }
    }
    return asked;
  }

  @ParameterizedTest
  @EnumSource
  void eachChosenRowRunsOnce(ThreadUse use) {
    int[] runs = new int[SIZE];
    try (StepExecutor executor = executor(use)) {
      assertArrayEquals(runAtRandom(executor, row -> runs[row]++), runs);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FIXED", "OWN"})
  void anInstanceThatCouldNoticeItsThreadKeepsItEvenForItsClose(ThreadUse use) {
    try (StepExecutor executor = executor(use)) {
      Thread[] first = new Thread[SIZE];
      Arrays.setAll(first, row -> executor.call(row, Thread::currentThread));
      AtomicInteger moves = new AtomicInteger();
      runAtRandom(
          executor,
          row -> {
            moves.addAndGet(first[row] == Thread.currentThread() ? 0 : 1);
            Thread.currentThread().interrupt();
          });
      executor.drain();
      assertEquals(0, moves.get());
      Arrays.stream(ALL)
          .forEach(row -> assertSame(first[row], executor.call(row, Thread::currentThread)));
      int threads = use == ThreadUse.OWN ? SIZE : Math.min(SIZE, StepExecutor.CORES);
      assertEquals(threads, new HashSet<>(Arrays.asList(first)).size());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ANY", "OWN"})
  void rowsThatSuddenlyWaitForOneAnotherAllGetThreads(ThreadUse use) {
    try (StepExecutor executor = executor(use)) {
      for (int round = 0; round < 2000; round++) {
        executor.step(ALL, row -> {});
      }
      Phaser everyone = new Phaser(SIZE);
      executor.step(ALL, row -> everyone.arriveAndAwaitAdvance());
      assertEquals(1, everyone.getPhase());
    }
  }

  @ParameterizedTest
  @EnumSource
  void theNumberOfThreadsThatWasAskedForIsReachedAndNotPassed(ThreadUse use) {
    AtomicInteger inside = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    try (StepExecutor executor = StepExecutor.of(SIZE, use, Optional.of(3), "test")) {
      for (int round = 0; round < 3; round++) {
        executor.step(
            ALL,
            row -> {
              most.accumulateAndGet(inside.incrementAndGet(), Math::max);
              LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(8));
              inside.decrementAndGet();
            });
      }
    }
    assertEquals(3, most.get());
  }

  @ParameterizedTest
  @EnumSource
  void aCallThrowsWhatItsWorkThrew(ThreadUse use) {
    try (StepExecutor executor = executor(use)) {
      assertThrows(NumberFormatException.class, () -> executor.call(1, () -> Integer.valueOf("x")));
    }
  }

  @ParameterizedTest
  @EnumSource
  void anInstanceThatIsStuckCanStillBeClosed(ThreadUse use) throws InterruptedException {
    Semaphore never = new Semaphore(0);
    CountDownLatch begun = new CountDownLatch(1);
    try (StepExecutor executor = executor(use)) {
      executor.start(
          new int[] {0},
          row -> {
            begun.countDown();
            never.acquireUninterruptibly();
          });
      begun.await();
      executor.drain();
      assertTrue(executor.call(0, () -> true));
    } finally {
      never.release();
    }
  }

  @Test
  void theTunerSettlesOnWhicheverNumberOfThreadsIsFastest() {
    ThreadCountTuner tuner = new ThreadCountTuner(4, 64);
    // Trivial steps, then busy ones, then waiting ones, then trivial ones again.
    long[][] nanosAndBest = {{50, 1}, {100_000, 4}, {1_000_000, 64}, {50, 1}};
    for (long[] phase : nanosAndBest) {
      int atBest = 0;
      for (int round = 0; round < 6000; round++) {
        int width = tuner.width();
        atBest += width == phase[1] ? 1 : 0;
        tuner.record(64, 64 * phase[0] / Math.min(width, phase[1]) + 10_000L * (width - 1));
      }
      assertTrue(atBest > 4000, atBest + " rounds on " + phase[1] + " threads");
    }
  }
}
