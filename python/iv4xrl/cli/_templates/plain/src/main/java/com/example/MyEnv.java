package com.example;

import eu.iv4xr.rl.environment.derived.Range;
import eu.iv4xr.rl.environment.derived.Spaces;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.Map;

/** Walk along a line to a goal, for a reward of 1. Replace this with your own task. */
public class MyEnv extends RLEnvironment<MyEnv.Observation, MyEnv.Move> {
  /** Set with {@code --config length=20}. The constructor without arguments gives the defaults. */
  public record Config(int length) {
    public Config {
      if (length < 2) {
        throw new IllegalArgumentException("length is " + length + "; it must be at least 2");
      }
    }

    public Config() {
      this(10);
    }
  }

  /** What the agent sees, as fractions of the line. The space follows from the components. */
  public record Observation(
      @Range(min = 0, max = 1) double position, @Range(min = -1, max = 1) double toGoal) {}

  public enum Move {
    LEFT,
    RIGHT
  }

  private final int length;
  private int position;
  private int goal;

  public MyEnv(Config config) {
    super(Spaces.flatObservation(Observation.class), Spaces.flatAction(Move.class));
    length = config.length();
  }

  /** Take all chance from random(), so that a seed reproduces an episode. */
  @Override
  public Observation reset(ResetOptions options) {
    position = random().nextInt(length);
    goal = (position + 1 + random().nextInt(length - 1)) % length;
    return observe();
  }

  @Override
  public Step<Observation> step(Move move) {
    position = Math.max(0, Math.min(length - 1, position + (move == Move.RIGHT ? 1 : -1)));
    boolean arrived = position == goal;
    return new Step<>(observe(), arrived ? 1 : 0, arrived);
  }

  private Observation observe() {
    return new Observation((double) position / length, (double) (goal - position) / length);
  }

  @Override
  public int maxEpisodeSteps() {
    return length;
  }

  /** For {@code iv4xrl play . --policy keyboard}. */
  @Override
  public Map<String, Move> keys() {
    return Map.of("a", Move.LEFT, "d", Move.RIGHT);
  }

  @Override
  public String renderText() {
    char[] line = ".".repeat(length).toCharArray();
    line[goal] = 'G';
    line[position] = '@';
    return new String(line) + "\n";
  }
}
