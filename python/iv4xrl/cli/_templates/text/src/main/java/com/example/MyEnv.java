package com.example;

import eu.iv4xr.rl.environment.text.Tasks;
import eu.iv4xr.rl.environment.text.TextConfig;
import eu.iv4xr.rl.environment.text.TextGym;
import eu.iv4xr.rl.environment.text.Verdict;

/** Solve a riddle, with a hint on request. Replace this with your own task. */
public class MyEnv extends TextGym<MyEnv.Riddle> {
  /** One entry of tasks.json. The agent sees only what the methods below tell it. */
  public record Riddle(String question, String hint, String answer) {}

  public MyEnv(TextConfig config) {
    super(config, Tasks.fromResource("tasks.json", Riddle.class));
  }

  @Override
  protected String description(Riddle riddle) {
    return "Here is a riddle. Ask for a hint with [action] hint.";
  }

  @Override
  protected String goal(Riddle riddle) {
    return "Answer in one word: " + riddle.question();
  }

  @Override
  protected String onAction(Riddle riddle, String text) {
    return text.equalsIgnoreCase("hint") ? riddle.hint() : "The only action is: hint";
  }

  @Override
  protected Verdict onAnswer(Riddle riddle, String text) {
    return Verdict.of(text.equalsIgnoreCase(riddle.answer()));
  }
}
