package faulty;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Counts to ten, with the one fault that its config names. */
public class Faulty extends RLEnvironment<Faulty.Gauges, Integer> {
  public enum Fault {
    NONE,
    OUTSIDE,
    NAN,
    THROWS,
    UNSEEDED,
    LEAKS,
    SHARES,
    HANGS,
    EXITS,
    BAD_INFO
  }

  public record Config(Fault fault) {
    public Config() {
      this(Fault.NONE);
    }
  }

  public record Gauges(float[] noise, float[] level) {}

  private static final String PROPERTY = "faulty.count";

  private final Fault fault;
  private int count;
  private int stepsEver;

  public Faulty(Config config) {
    super(
        RLSpace.dict(
            Gauges.class,
            RLSpace.field("noise", Gauges::noise, RLSpace.box(0, 1, 1)),
            RLSpace.field("level", Gauges::level, RLSpace.box(0, 10, 1))),
        RLSpace.discrete(2));
    fault = config.fault();
  }

  @Override
  public Gauges reset(ResetOptions options) {
    count = 0;
    if (fault == Fault.SHARES) {
      System.setProperty(PROPERTY, "0");
    }
    return observe();
  }

  @Override
  public Step<Gauges> step(Integer action) {
    count += action;
    stepsEver++;
    double reward =
        switch (fault) {
          case NAN -> Math.sqrt(5 - count);
          case THROWS -> 10 / (5 - count);
          case LEAKS -> stepsEver;
          case SHARES -> Double.parseDouble(System.setProperty(PROPERTY, Integer.toString(count)));
          default -> 0;
        };
    while (fault == Fault.HANGS) {
      LockSupport.park();
    }
    if (fault == Fault.EXITS) {
      System.exit(0);
    }
    return new Step<>(observe(), reward, count == 10);
  }

  private Gauges observe() {
    double noise =
        fault == Fault.UNSEEDED
            ? new java.security.SecureRandom().nextDouble()
            : random().nextDouble();
    float level = fault == Fault.OUTSIDE && count == 7 ? 70 : count;
    return new Gauges(new float[] {(float) noise}, new float[] {level});
  }

  @Override
  public Map<String, ?> info() {
    return fault == Fault.BAD_INFO ? Map.of("lock", new Object()) : Map.of();
  }
}
