package eu.iv4xr.rl.policy.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.MultiDiscreteSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.Shape;
import eu.iv4xr.rl.policy.Policy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Files in format 1, with the actions that their models gave in Python. Every release must open
 * them, so they are never exported again.
 */
class Format1Test {
  record Size(float[] extent, short[] weight) {}

  record Command(float[] thrust, double[] turn) {}

  /** Its keys are sorted, which they are not in the files. */
  private static final RLSpace<Map<String, Object>> OBSERVATIONS =
      RLSpace.dict(
          Map.of(
              "cell", RLSpace.discrete(3, -1),
              "dials", new MultiDiscreteSpace(new int[] {2, 3}, new int[] {0, 1}, Shape.of(2)),
              "lamps", RLSpace.multiBinary(2),
              "größe",
                  RLSpace.tuple(
                      Size.class,
                      RLSpace.field(
                          "extent",
                          Size::extent,
                          RLSpace.box(new float[] {-1, -0f}, new float[] {1, Float.MAX_VALUE})),
                      RLSpace.field("weight", Size::weight, RLSpace.box(DType.UINT16, 0, 65535)))));

  private static final List<Map<String, Object>> SEEN =
      List.of(
          seen(-1, new int[] {0, 1}, new boolean[] {true, false}, new float[] {-0.5f, 2}, 40000),
          seen(0, new int[] {1, 3}, new boolean[] {false, false}, new float[] {0.75f, 0}, 100),
          seen(1, new int[] {1, 2}, new boolean[] {true, true}, new float[] {0, 0.25f}, 65535));

  private static Map<String, Object> seen(
      int cell, int[] dials, boolean[] lamps, float[] extent, int weight) {
    Size size = new Size(extent, new short[] {(short) weight});
    return Map.of("cell", cell, "dials", dials, "lamps", lamps, "größe", size);
  }

  private static <A> Policy<Map<String, Object>, A> load(String name, RLSpace<A> actions) {
    return OnnxPolicy.load(Format1Test.class.getResource(name), OBSERVATIONS, actions);
  }

  private static Policy<Map<String, Object>, int[]> masked() {
    return load(
        "/masked.onnx", new MultiDiscreteSpace(new int[] {3, 2}, new int[] {1, 0}, Shape.of(2)));
  }

  @Test
  void aMaskedPolicyActsAsItDidInPython() {
    boolean[] all = {true, true, true, true, true};
    boolean[] some = {true, false, true, false, true};
    try (var policy = masked()) {
      assertArrayEquals(new int[] {1, 1}, policy.act(SEEN.get(0), all));
      assertArrayEquals(new int[] {2, 0}, policy.act(SEEN.get(2), all));
      assertArrayEquals(new int[] {3, 1}, policy.act(SEEN.get(2), some));
      assertThrows(IllegalArgumentException.class, () -> policy.act(SEEN.get(0)));
    }
  }

  @Test
  void aContinuousPolicyActsAsItDidInPython() {
    RLSpace<Command> actions =
        RLSpace.tuple(
            Command.class,
            RLSpace.field("thrust", Command::thrust, RLSpace.box(0, 10, 2)),
            RLSpace.field("turn", Command::turn, RLSpace.box(DType.FLOAT64, -1, 1)));
    float[][] thrusts = {
      {5.7429633f, 8.662713f}, {3.8165288f, 2.5661387f}, {4.3777566f, 5.5480876f}
    };
    double[] turns = {-0.7706852, 0.10756075, -0.50216746};
    try (var policy = load("/continuous.onnx", actions)) {
      for (int i = 0; i < SEEN.size(); i++) {
        Command command = policy.act(SEEN.get(i));
        assertArrayEquals(thrusts[i], command.thrust(), 1e-5f);
        assertEquals(turns[i], command.turn()[0], 1e-5);
      }
    }
  }

  @Test
  void aCategoryOutsideItsSpaceIsNamed() {
    var unknown = seen(0, new int[] {0, 4}, new boolean[2], new float[2], 0);
    try (var policy = masked()) {
      assertEquals(
          "the observation does not fit its space: key 'dials': element 1: 4 is not an integer from 1 to 3",
          assertThrows(IllegalArgumentException.class, () -> policy.act(unknown, new boolean[5]))
              .getMessage());
    }
  }
}
