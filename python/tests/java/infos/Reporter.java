package infos;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Its action picks the value under each of two keys of its info, and whether the episode ends. */
public class Reporter extends RLEnvironment<Integer, int[]> {
  /** Its fields have the names of keywords that only a vector takes. */
  public record Config(double share, String isolation, int numEnvs, int limit) {
    public Config() {
      this(0, "", 0, 9);
    }
  }

  private static final List<Object> VALUES =
      Arrays.asList(
          null,
          true,
          7,
          -8L,
          (1L << 53) + 1,
          BigInteger.TWO.pow(70),
          2.5,
          0.1f,
          "text",
          new int[] {1},
          new int[] {2, 3},
          new long[] {4, 5},
          new int[0],
          new boolean[] {true},
          new int[][] {{6, 7}},
          List.of(1, 2),
          Map.of(),
          Map.of("x", 1),
          Map.of("x", false),
          Map.of(3, Map.of("x", 1.5)));

  private final Config config;
  private final Map<String, Object> info = new LinkedHashMap<>();

  public Reporter(Config config) {
    super(RLSpace.discrete(1), RLSpace.multiDiscrete(VALUES.size() + 1, VALUES.size() + 1, 2));
    this.config = config;
  }

  @Override
  public Integer reset(ResetOptions options) {
    info.clear();
    return 0;
  }

  @Override
  public Step<Integer> step(int[] action) {
    info.clear();
    for (int key = 0; key < 2; key++) {
      if (action[key] < VALUES.size()) {
        info.put("key" + key, VALUES.get(action[key]));
      }
    }
    return new Step<>(0, 0, action[2] == 1);
  }

  @Override
  public Map<String, ?> info() {
    return info;
  }

  @Override
  public Map<String, ?> state() {
    return Map.of("config", config);
  }

  @Override
  public int maxEpisodeSteps() {
    return config.limit();
  }
}
