package faulty;

import eu.iv4xr.rl.environment.generic.Exposed;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.Invariant;

/** Wraps {@link Machine}. Action 4 is masked, and throws. */
public final class MachineEnv extends RLEnvironment<Integer, MachineEnv.Key> {
  /**
   * @param fault one of Machine's, or "wrapper", or "reset"
   * @param threaded whether each key is pressed on a thread of its own
   */
  public record Config(String fault, boolean threaded) {
    public Config() {
      this("none", false);
    }
  }

  record Key(int digit, String label) {}

  private final Config config;
  private Machine machine;
  private double bonus;

  public MachineEnv(Config config) {
    super(
        RLSpace.discrete(100),
        RLSpace.discrete(5).map(digit -> new Key(digit, Machine.HOSTILE), Key::digit));
    this.config = config;
  }

  @Invariant(Machine.HOSTILE)
  boolean isSound() {
    return machine.sound && !config.fault.equals("reset");
  }

  @Exposed
  public void setBonus(double bonus) {
    this.bonus = bonus;
  }

  @Override
  public Integer reset(ResetOptions options) {
    machine = new Machine(config.fault);
    return random().nextInt(100);
  }

  @Override
  public Step<Integer> step(Key key) {
    if (key.digit == 4 || (machine.armed() && config.fault.equals("wrapper"))) {
      throw new IllegalArgumentException("the wrapper's own fault");
    } else if (config.threaded) {
      Thread thread = new Thread(() -> machine.press(key.digit));
      thread.start();
      while (thread.isAlive()) {
        Thread.yield();
      }
    } else {
      machine.press(key.digit);
    }
    return new Step<>(random().nextInt(100), bonus, false);
  }

  @Override
  public boolean[] actionMask() {
    return new boolean[] {true, true, true, true, false};
  }

  @Override
  public int maxEpisodeSteps() {
    return 60;
  }

  @Override
  public String renderText() {
    return Machine.HOSTILE;
  }
}
