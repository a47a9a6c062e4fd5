package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import eu.iv4xr.rl.environment.check.EnvironmentCheck;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import org.junit.jupiter.api.Test;

class MyEnvTest {
  /** The checks of {@code iv4xrl check}: spaces, seeds, resets, rewards and exceptions. */
  @Test
  void randomPlayFindsNothingWrong() {
    EnvironmentCheck.assertSound(() -> new MyEnv(new MyEnv.Config()));
  }

  @Test
  void walkingTowardsTheGoalEarnsTheReward() {
    try (var runner = new EnvironmentRunner<>(new MyEnv(new MyEnv.Config()))) {
      var move = runner.reset(0).toGoal() > 0 ? MyEnv.Move.RIGHT : MyEnv.Move.LEFT;
      var step = runner.step(move);
      while (!step.ended()) {
        step = runner.step(move);
      }
      assertEquals(1, step.reward());
    }
  }
}
