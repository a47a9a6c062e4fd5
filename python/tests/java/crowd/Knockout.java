package crowd;

import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.multi.Agent;
import eu.iv4xr.rl.environment.multi.TurnBasedEnvironment;
import java.util.stream.IntStream;

/** Each move names an agent, which is out if it was active. The fourth joins at the first move. */
public class Knockout extends TurnBasedEnvironment<float[], Integer> {
  private int moves;

  public Knockout() {
    super(IntStream.range(0, 4).mapToObj(Knockout::player).toList());
  }

  private static Agent<float[], Integer> player(int number) {
    return new Agent<>("player_" + number, RLSpace.box(0, 1, 2), RLSpace.discrete(4));
  }

  @Override
  protected void start(ResetOptions options) {
    moves = 0;
    hold("player_3");
  }

  @Override
  protected void act(String agent, Integer action) {
    agents().forEach(each -> reward(each, 1));
    if (agents().contains("player_" + action)) {
      terminate("player_" + action);
    }
    if (++moves == 1) {
      join("player_3");
    }
  }

  @Override
  protected float[] observe(String agent) {
    return new float[] {1, (float) random().random()};
  }
}
