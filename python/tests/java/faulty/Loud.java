package faulty;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.logging.Logger;

/** Prints lines of 100 bytes in each step, and logs each reset. */
public class Loud extends RLEnvironment<Integer, Integer> {
  public record Config(int lines, boolean exits, int startMillis) {
    public Config() {
      this(1, false, 0);
    }
  }

  private final Config config;

  public Loud(Config config) throws InterruptedException {
    super(RLSpace.discrete(1), RLSpace.discrete(1));
    this.config = config;
    Thread.sleep(config.startMillis());
  }

  @Override
  public Integer reset(ResetOptions options) {
    Logger.getLogger("loud").warning("a new día");
    return 0;
  }

  @Override
  public Step<Integer> step(Integer action) {
    for (int i = 0; i < config.lines(); i++) {
      System.out.println("chatter".repeat(14) + ".");
    }
    if (config.exits()) {
      System.err.println("last words");
      System.exit(7);
    }
    return new Step<>(0, 0, false);
  }

  @Override
  public int maxEpisodeSteps() {
    return 100;
  }
}
