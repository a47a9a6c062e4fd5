package eu.iv4xr.rl.environment.cartpole;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import java.awt.image.BufferedImage;
import java.util.Map;

/** Gymnasium's CartPole-v1: the same seeds and actions give the same episodes. */
public final class CartPole extends RLEnvironment<float[], Integer> {
  /**
   * @param suttonBartoReward whether a fall gives -1 and other steps 0; else every step gives 1
   */
  public record Config(boolean suttonBartoReward) {
    public Config() {
      this(false);
    }
  }

  /** The reset options: the range from which each of the four state variables is drawn. */
  public record StartRange(double low, double high) {
    public StartRange {
      if (!(low <= high && Double.isFinite(high - low))) {
        throw new IllegalArgumentException(
            "low is "
                + low
                + " and high is "
                + high
                + "; both must be finite, with low at most high");
      }
    }

    public StartRange() {
      this(-0.05, 0.05);
    }
  }

  static final double X_LIMIT = 2.4;
  static final double HALF_POLE_LENGTH = 0.5;

  private static final double ANGLE_LIMIT = 12 * 2 * Math.PI / 360;
  private static final double GRAVITY = 9.8;
  private static final double POLE_MASS = 0.1;
  private static final double TOTAL_MASS = POLE_MASS + 1.0;
  private static final double POLE_MOMENT = POLE_MASS * HALF_POLE_LENGTH;
  private static final double FORCE = 10.0;
  private static final double SECONDS_PER_STEP = 0.02;

  private static final StartRange USUAL_START = new StartRange();
  private static final RLSpace<float[]> OBSERVATIONS = observations();
  private static final RLSpace<Integer> ACTIONS = RLSpace.discrete(2);

  private final boolean suttonBartoReward;
  private final float[] observation = new float[4];
  private double x;
  private double velocity;
  private double angle;
  private double spin;

  public CartPole() {
    this(new Config());
  }

  public CartPole(Config config) {
    super(OBSERVATIONS, ACTIONS);
    suttonBartoReward = config.suttonBartoReward();
  }

  private static RLSpace<float[]> observations() {
    float[] high = {
      (float) (2 * X_LIMIT), Float.MAX_VALUE, (float) (2 * ANGLE_LIMIT), Float.MAX_VALUE
    };
    return RLSpace.box(new float[] {-high[0], -high[1], -high[2], -high[3]}, high);
  }

  @Override
  public float[] reset(ResetOptions options) {
    StartRange range = options.values().isEmpty() ? USUAL_START : options.as(StartRange.class);
    x = random().uniform(range.low(), range.high());
    velocity = random().uniform(range.low(), range.high());
    angle = random().uniform(range.low(), range.high());
    spin = random().uniform(range.low(), range.high());
    return observe();
  }

  @Override
  public Step<float[]> step(Integer action) {
    // Arithmetic, as a branch on a random action is mispredicted half the time.
    double force = (2 * action - 1) * FORCE;
    double cos = Math.cos(angle);
    double sin = Math.sin(angle);
    double push = (force + POLE_MOMENT * (spin * spin) * sin) / TOTAL_MASS;
    double angularAcceleration =
        (GRAVITY * sin - cos * push)
            / (HALF_POLE_LENGTH * (4.0 / 3.0 - POLE_MASS * (cos * cos) / TOTAL_MASS));
    double acceleration = push - POLE_MOMENT * angularAcceleration * cos / TOTAL_MASS;
    x += SECONDS_PER_STEP * velocity;
    velocity += SECONDS_PER_STEP * acceleration;
    angle += SECONDS_PER_STEP * spin;
    spin += SECONDS_PER_STEP * angularAcceleration;
    boolean fallen = Math.abs(x) > X_LIMIT || Math.abs(angle) > ANGLE_LIMIT;
    double reward = suttonBartoReward ? (fallen ? -1 : 0) : 1;
    return new Step<>(observe(), reward, fallen);
  }

  private float[] observe() {
    observation[0] = (float) x;
    observation[1] = (float) velocity;
    observation[2] = (float) angle;
    observation[3] = (float) spin;
    return observation;
  }

  @Override
  public Map<String, ?> state() {
    return Map.of("x", x, "x_dot", velocity, "theta", angle, "theta_dot", spin);
  }

  @Override
  public Snapshot snapshot() {
    double[] saved = {x, velocity, angle, spin};
    return () -> {
      x = saved[0];
      velocity = saved[1];
      angle = saved[2];
      spin = saved[3];
    };
  }

  @Override
  public int maxEpisodeSteps() {
    return 500;
  }

  @Override
  public BufferedImage render() {
    return CartPolePicture.draw(x, angle);
  }

  @Override
  public Map<String, Integer> keys() {
    return Map.of("left", 0, "right", 1);
  }

  @Override
  public int renderFps() {
    return 50;
  }
}
