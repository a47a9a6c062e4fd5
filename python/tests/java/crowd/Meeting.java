package crowd;

import eu.iv4xr.rl.environment.generic.Exposed;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.multi.Agent;
import eu.iv4xr.rl.environment.multi.SimultaneousEnvironment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Agents of unlike spaces observe their own latest actions. The speaker's words steer it. */
public class Meeting extends SimultaneousEnvironment<Object, Object> {
  private final Map<String, Object> latest = new HashMap<>();

  public Meeting() {
    super(
        List.of(
            new Agent<>("speaker_0", RLSpace.text(20), RLSpace.text(20)),
            new Agent<>("mover_0", RLSpace.box(1, 2, 2), RLSpace.box(1, 2, 2)),
            new Agent<>("voter_0", RLSpace.multiDiscrete(2, 3), RLSpace.multiDiscrete(2, 3), true),
            new Agent<>("guest_0", RLSpace.text(20), RLSpace.text(20))));
  }

  @Override
  protected void start(ResetOptions options) {
    latest.put("speaker_0", String.valueOf(options.values().get("topic")));
    latest.put("mover_0", new float[] {1, 1});
    latest.put("voter_0", actionSpace().sample(random()).get("voter_0"));
    latest.put("guest_0", "hello");
    hold("guest_0");
  }

  @Override
  protected void act(Map<String, Object> actions) {
    latest.putAll(actions);
    switch ((String) actions.get("speaker_0")) {
      case "join" -> join("guest_0");
      case "dismiss" -> {
        reward("mover_0", 2.5);
        truncate("mover_0");
      }
      default -> {}
    }
  }

  @Override
  protected Object observe(String agent) {
    return latest.get(agent);
  }

  @Override
  protected boolean[] actionMask(String agent) {
    return new boolean[] {false, true, true, false, false};
  }

  @Override
  protected Map<String, ?> info(String agent) {
    return agent.equals("speaker_0") ? Map.of("active", agents().size()) : Map.of();
  }

  @Exposed
  public int twice(int number) {
    return 2 * number;
  }
}
