package crowd;

import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.multi.Agent;
import eu.iv4xr.rl.environment.multi.TurnBasedEnvironment;
import java.util.Arrays;
import java.util.List;

/**
 * Turns, rewards, joining and leaving all go by chance. Each agent observes its number, all that it
 * has earned, and its latest action, so that a test can check what Python credits it with.
 */
public class Ledger extends TurnBasedEnvironment<float[], Integer> {
  /**
   * @param selfish whether the first agent keeps the turn for ever, from its second move on
   * @param faulty whether one move in ten throws
   */
  public record Config(boolean selfish, boolean faulty) {
    public Config() {
      this(false, false);
    }
  }

  private static final List<String> NAMES = List.of("first", "second", "late", "never");

  private final Config config;
  private final float[] earned = new float[NAMES.size()];
  private final float[] latest = new float[NAMES.size()];
  private int moves;

  public Ledger(Config config) {
    super(NAMES.stream().map(Ledger::player).toList());
    this.config = config;
  }

  private static Agent<float[], Integer> player(String name) {
    return new Agent<>(name, RLSpace.box(0, 1e6, 3), RLSpace.discrete(5, 1));
  }

  @Override
  protected void start(ResetOptions options) {
    moves = 0;
    Arrays.fill(earned, 0);
    Arrays.fill(latest, 0);
    hold("late");
    hold("never");
  }

  @Override
  protected void act(String agent, Integer action) {
    if (config.selfish()) {
      giveTurn(NAMES.get(++moves == 1 ? 1 : 0));
      return;
    }
    if (config.faulty() && random().integers(10) == 0) {
      throw new IllegalStateException("faulty");
    }
    latest[NAMES.indexOf(agent)] = action;
    for (String each : agents()) {
      int amount = random().integers(1, 4);
      earned[NAMES.indexOf(each)] += amount;
      reward(each, amount);
      switch (random().integers(12)) {
        case 0 -> terminate(each);
        case 1 -> truncate(each);
        default -> {}
      }
    }
    if (++moves == 3) {
      join("late");
    }
    if (!agents().isEmpty()) {
      giveTurn(agents().get(random().integers(agents().size())));
    }
  }

  @Override
  protected float[] observe(String agent) {
    int number = NAMES.indexOf(agent);
    return new float[] {number, earned[number], latest[number]};
  }
}
