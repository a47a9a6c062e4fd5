package trainees;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Shows one of three answers, in the form that the config names, and pays 1 for giving it back. */
public class Quiz extends RLEnvironment<Object, Object> {
  public record Config(String shows, String takes, int throwsAt, double prize) {
    public Config() {
      this("box", "discrete", -1, 1);
    }
  }

  /** For trainers that take only numbers near 0, and choices that count from 0. */
  public static class Plain extends Quiz {
    public Plain() {
      super(new Config("small", "index", -1, 1));
    }
  }

  private static final int SIDE = 40;

  private final Config config;
  private int answer;
  private int steps;

  public Quiz(Config config) {
    super(space(config.shows()), space(config.takes()));
    this.config = config;
  }

  @SuppressWarnings("unchecked")
  private static RLSpace<Object> space(String form) {
    return (RLSpace<Object>)
        switch (form) {
          case "box" -> RLSpace.box(5000, 5040, 1);
          case "small" -> RLSpace.box(-1, 1, 1);
          case "index" -> RLSpace.discrete(3);
          case "discrete" -> RLSpace.discrete(3, -7);
          case "picture" -> RLSpace.box(DType.UINT8, 0, 255, SIDE, SIDE, 3);
          default ->
              RLSpace.dict(
                  Map.of("inner", RLSpace.tuple(List.of(space("discrete"), space("discrete")))));
        };
  }

  private Object express(String form) {
    return switch (form) {
      case "box" -> new float[] {5010 + 10 * answer};
      case "small" -> new float[] {answer - 1};
      case "index" -> answer;
      case "discrete" -> answer - 7;
      case "picture" -> {
        byte[] pixels = new byte[SIDE * SIDE * 3];
        Arrays.fill(pixels, answer * SIDE * SIDE, (answer + 1) * SIDE * SIDE, (byte) 255);
        yield pixels;
      }
      default -> Map.of("inner", List.of(-6, answer - 7));
    };
  }

  @Override
  public Object reset(ResetOptions options) {
    answer = random().nextInt(3);
    return express(config.shows());
  }

  @Override
  public Step<Object> step(Object action) {
    if (++steps == config.throwsAt()) {
      throw new IllegalStateException("the quiz is over");
    }
    Object right = express(config.takes());
    boolean correct =
        right instanceof float[] number
            ? Math.abs(((float[]) action)[0] - number[0]) < 5
            : right.equals(action);
    return new Step<>(express(config.shows()), correct ? config.prize() : 0, true);
  }
}
