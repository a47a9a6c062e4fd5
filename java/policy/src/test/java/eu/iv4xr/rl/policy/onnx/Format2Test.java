package eu.iv4xr.rl.policy.onnx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.policy.Policy;
import eu.iv4xr.rl.policy.PolicyException;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A file in format 2, with the actions that its model gave in Python. Every release must open it,
 * so it is never exported again.
 */
class Format2Test {
  private static final RLSpace<List<Choice<Object>>> THINGS =
      RLSpace.sequence(
          RLSpace.<Object>oneOf(List.of(RLSpace.discrete(3, 1), RLSpace.box(-1, 1, 2))));
  private static final RLSpace<Choice<Object>> COMMANDS =
      RLSpace.oneOf(List.of(RLSpace.discrete(3), RLSpace.box(0, 10, 1)));

  private static final List<Choice<Object>> FIRST = List.of(kind(3), place(0.5f, -1));

  private static Choice<Object> kind(int kind) {
    return new Choice<>(0, kind);
  }

  private static Choice<Object> place(float x, float y) {
    return new Choice<>(1, new float[] {x, y});
  }

  private static <A> Policy<List<Choice<Object>>, A> load(RLSpace<A> actions) {
    return OnnxPolicy.load(Format2Test.class.getResource("/remembering.onnx"), THINGS, actions);
  }

  private static void assertNumber(float expected, Choice<Object> command) {
    assertEquals(1, command.index());
    assertEquals(expected, ((float[]) command.value())[0], 1e-5f);
  }

  @Test
  void aPolicyRemembersAsItDidInPythonUntilItIsReset() {
    try (var policy = load(COMMANDS)) {
      assertNumber(4.945133f, policy.act(FIRST));
      assertNumber(4.9124393f, policy.act(List.of()));
      assertNumber(4.522159f, policy.act(List.of(place(-1, 0.25f), kind(1), kind(2))));
      assertNumber(4.750699f, policy.act(FIRST));
      policy.reset();
      assertNumber(4.945133f, policy.act(FIRST));
    }
  }

  @Test
  void aRefusedObservationLeavesNoTrace() {
    try (var policy = load(COMMANDS)) {
      for (Choice<Object> bad : List.of(kind(4), place(0, Float.NaN), new Choice<Object>(2, 0))) {
        List<Choice<Object>> things = List.of(kind(1), place(1, 1), kind(2), bad);
        assertThrows(IllegalArgumentException.class, () -> policy.act(things));
      }
      assertNumber(4.945133f, policy.act(FIRST));
    }
  }

  @Test
  void anOptionThatDiffersIsNamed() {
    var wider = RLSpace.<Object>oneOf(List.of(RLSpace.discrete(4), RLSpace.box(0, 10, 1)));
    String message = assertThrows(PolicyException.class, () -> load(wider)).getMessage();
    assertTrue(message.contains("action.option(0) is from 0 to 2 in the file"), message);
  }
}
