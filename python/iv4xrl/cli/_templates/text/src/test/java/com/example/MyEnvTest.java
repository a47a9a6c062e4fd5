package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.check.EnvironmentCheck;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.text.TextConfig;
import org.junit.jupiter.api.Test;

class MyEnvTest {
  /** The checks of {@code iv4xrl check}: spaces, seeds, resets, rewards and exceptions. */
  @Test
  void randomPlayFindsNothingWrong() {
    EnvironmentCheck.assertSound(() -> new MyEnv(new TextConfig()));
  }

  @Test
  void onlyTheRightAnswerEarnsTheReward() {
    try (var runner = new EnvironmentRunner<>(new MyEnv(new TextConfig()))) {
      String answer = runner.reset(0).goal().contains("keys") ? "piano" : "towel";
      assertEquals(0, runner.step("[answer] teapot").reward());
      var step = runner.step("[answer] " + answer);
      assertEquals(1, step.reward());
      assertTrue(step.terminated());
    }
  }
}
