package crowd;

import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.multi.Agent;
import eu.iv4xr.rl.environment.multi.SimultaneousEnvironment;
import java.util.List;
import java.util.Map;

/** Games of one step, in which each agent sees a secret number. */
public abstract class Duel extends SimultaneousEnvironment<Integer, Object> {
  final int[] secrets = new int[2];

  Duel(RLSpace<?> left, boolean masked, RLSpace<?> right) {
    super(
        List.of(
            new Agent<>("left", RLSpace.discrete(3), left, masked),
            new Agent<>("right/../1", RLSpace.discrete(3, 10), right)));
  }

  /** The left agent earns 1 for its secret and the right one 1 for the number after its own. */
  public static class Unlike extends Duel {
    public Unlike() {
      super(RLSpace.multiDiscrete(3, 2), true, RLSpace.discrete(3, 11));
    }

    @Override
    double score(int agent, Object action) {
      boolean right =
          agent == 0 ? ((int[]) action)[0] == secrets[0] : action.equals(secrets[1] + 11);
      return right ? 1 : 0;
    }

    @Override
    protected boolean[] actionMask(String agent) {
      return new boolean[] {true, true, true, secrets[0] == 0, secrets[0] != 0};
    }
  }

  /** Both earn 1 if both name their secrets. */
  public static class Together extends Duel {
    public Together() {
      super(RLSpace.discrete(3), false, RLSpace.discrete(3));
    }

    @Override
    double score(int agent, Object action) {
      return action.equals(secrets[agent]) ? 1 : 0;
    }

    @Override
    protected void act(Map<String, Object> actions) {
      double both = score(0, actions.get("left")) * score(1, actions.get("right/../1"));
      agents().forEach(each -> reward(each, both));
      terminateAll();
    }
  }

  /** Each earns less the further its first number is from its secret. */
  public static class Smooth extends Duel {
    public Smooth() {
      this(RLSpace.box(0, 2, 1), false);
    }

    Smooth(RLSpace<?> left, boolean masked) {
      super(left, masked, RLSpace.box(-1, 3, 2));
    }

    @Override
    double score(int agent, Object action) {
      return -Math.abs(((float[]) action)[0] - secrets[agent]);
    }
  }

  /** One agent has masks, and the other continuous actions. */
  public static class Mixed extends Smooth {
    public Mixed() {
      super(RLSpace.discrete(3), true);
    }
  }

  abstract double score(int agent, Object action);

  @Override
  protected void start(ResetOptions options) {
    secrets[0] = random().integers(3);
    secrets[1] = random().integers(3);
  }

  @Override
  protected void act(Map<String, Object> actions) {
    reward("left", score(0, actions.get("left")));
    reward("right/../1", score(1, actions.get("right/../1")));
    terminateAll();
  }

  @Override
  protected Integer observe(String agent) {
    return agent.equals("left") ? secrets[0] : secrets[1] + 10;
  }

  @Override
  public Map<String, Map<String, Object>> keys() {
    return this instanceof Together ? Map.of("a", Map.of("left", 1, "right/../1", 2)) : Map.of();
  }
}
