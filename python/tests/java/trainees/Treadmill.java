package trainees;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Pays a wage for each step, and never ends. With a licence file, only one can be made. */
public class Treadmill extends RLEnvironment<float[], Integer> {
  public record Config(double wage, String licence, int millis) {
    public Config() {
      this(1, "", 0);
    }
  }

  private final double wage;
  private final int millis;
  private int steps;

  public Treadmill(Config config) throws IOException {
    super(RLSpace.box(0, 1, 1), RLSpace.discrete(2));
    wage = config.wage();
    millis = config.millis();
    if (!config.licence().isEmpty()) {
      Files.createFile(Path.of(config.licence()));
    }
  }

  @Override
  public float[] reset(ResetOptions options) {
    steps = 0;
    return new float[1];
  }

  @Override
  public Step<float[]> step(Integer action) {
    try {
      TimeUnit.MILLISECONDS.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    steps++;
    return new Step<>(new float[1], wage, false);
  }

  @Override
  public Map<String, ?> info() {
    return Map.of("steps", steps, "odd", steps % 2 == 1, "pay", Map.of("wage", wage), "mood", "ok");
  }
}
