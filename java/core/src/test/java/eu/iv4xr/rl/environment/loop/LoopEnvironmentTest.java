package eu.iv4xr.rl.environment.loop;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetNeededException;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class LoopEnvironmentTest {
  private static final class Game extends LoopEnvironment<Integer, Integer> {
    final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final Episode.Body<Integer, Integer> body;

    Game(Episode.Body<Integer, Integer> body) {
      super(RLSpace.discrete(1_000_000), RLSpace.discrete(2));
      this.body = body;
    }

    @Override
    protected Step<Integer> run(Agent<Integer, Integer> agent, ResetOptions options)
        throws Exception {
      threads.add(Thread.currentThread());
      return body.run(agent);
    }

    @Override
    protected Duration unwindDeadline() {
      return Duration.ofMillis(500);
    }

    int reset() {
      return reset(ResetOptions.NONE);
    }
  }

  @Test
  void everyDecisionIsAStepAndTheReturnIsTheLast() {
    try (Game game =
        new Game(
            agent -> {
              int sum = 0;
              for (int i = 0; i < 2000; i++) {
                sum += agent.decide(sum, i);
              }
              return new Step<>(sum, -1, true);
            })) {
      for (int episode = 0; episode < 2; episode++) {
        assertEquals(0, game.reset());
        for (int i = 1; i < 2000; i++) {
          assertEquals(new Step<>(i, i, false), game.step(1));
        }
        assertEquals(new Step<>(2000, -1, true), game.step(1));
      }
      assertThrows(ResetNeededException.class, () -> game.step(1));
    }
  }

  @Test
  void resetAndCloseUnwindALoopThatCatchesExceptionAndLeaveNoThread() {
    AtomicInteger cleanUps = new AtomicInteger();
    AtomicInteger caught = new AtomicInteger();
    Game game =
        new Game(
            agent -> {
              try {
                while (true) {
                  try {
                    agent.decide(0, 0);
                  } catch (Exception e) {
                    caught.incrementAndGet();
                  }
                }
              } finally {
                cleanUps.incrementAndGet();
              }
            });
    for (int i = 0; i < 100; i++) {
      game.reset();
      assertEquals(i, cleanUps.get());
    }
    game.close();
    game.close();
    assertEquals(List.of(100, 0), List.of(cleanUps.get(), caught.get()));
    assertTrue(game.threads.stream().noneMatch(Thread::isAlive));
  }

  @Test
  void whatTheLoopThrowsComesOutOfStepAndAResetRecovers() {
    try (Game game =
        new Game(
            agent -> {
              agent.decide(7, 0);
              throw new IOException("disk");
            })) {
      game.reset();
      assertEquals("disk", assertThrows(IOException.class, () -> game.step(0)).getMessage());
      assertEquals(7, game.reset());
    }
  }

  @Test
  void aRunWithNoDecisionIsAnError() {
    try (Game game = new Game(agent -> new Step<>(0, 0, true))) {
      assertThrows(IllegalStateException.class, game::reset);
    }
  }

  @Test
  void theMaskIsThatOfThePendingDecisionWhichMayComeFromAnotherThread() {
    try (Game game =
        new Game(
            agent -> {
              FutureTask<Integer> elsewhere =
                  new FutureTask<>(() -> agent.decide(0, 0, new boolean[] {false, true}));
              new Thread(elsewhere).start();
              return new Step<>(agent.decide(elsewhere.get(), 0), 0, false);
            })) {
      game.reset();
      assertArrayEquals(new boolean[] {false, true}, game.actionMask());
      assertEquals(1, game.step(1).observation());
      assertArrayEquals(new boolean[] {true, true}, game.actionMask());
      assertTrue(game.step(0).truncated());
    }
  }

  @Test
  void cleanUpThatDrawsNumbersDoesNotDisturbTheNextSeed() {
    AtomicReference<NumpyRandom> random = new AtomicReference<>();
    try (Game game =
        new Game(
            agent -> {
              try {
                return new Step<>(agent.decide(random.get().integers(1_000_000), 0), 0, true);
              } finally {
                random.get().random();
              }
            })) {
      random.set(game.random());
      EnvironmentRunner<Integer, Integer> runner = new EnvironmentRunner<>(game);
      assertEquals(runner.reset(4), runner.reset(4));
    }
  }

  @Test
  void aLoopThatSwallowsErrorsAndThenBlocksIsInterrupted() {
    Game game =
        new Game(
            agent -> {
              try {
                agent.decide(0, 0);
              } catch (Throwable e) {
                new CountDownLatch(1).await();
              }
              return new Step<>(0, 0, true);
            });
    game.reset();
    game.close();
    assertTrue(game.threads.stream().noneMatch(Thread::isAlive));
  }

  @Test
  void aLoopThatNeverUnwindsIsReportedAndNotWaitedFor() {
    AtomicBoolean stubborn = new AtomicBoolean(true);
    try (Game game =
        new Game(
            agent -> {
              while (stubborn.get()) {
                try {
                  agent.decide(0, 0);
                } catch (Throwable e) {
                  LockSupport.parkNanos(1_000_000);
                }
              }
              return new Step<>(agent.decide(5, 0), 0, true);
            })) {
      game.reset();
      assertTrue(
          assertThrows(IllegalStateException.class, game::reset).getMessage().contains("rethrow"));
      stubborn.set(false);
      assertEquals(5, game.reset());
    }
  }
}
