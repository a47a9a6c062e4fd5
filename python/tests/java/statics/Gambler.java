package statics;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.Replay;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Observes a number in [0, 1) from each source of chance that takes no seed. */
public class Gambler extends RLEnvironment<double[], Integer> {
  public record Config(boolean copiesItsState) {
    public Config() {
      this(false);
    }
  }

  static class Dice extends Random {}

  private static final Random STATIC = new Random();

  private final Random kept = new Random();
  private final Random byClock = new Random(System.currentTimeMillis());
  private final Config config;

  public Gambler(Config config) {
    super(RLSpace.box(DType.FLOAT64, 0, 1, 14), RLSpace.discrete(2));
    this.config = config;
  }

  /** Replays a reset with a seed, and prints its observation. */
  public static void main(String[] arguments) {
    System.setProperty("gambler.prints", "true");
    try (Replay replay = Replay.of(Gambler.class)) {
      replay.reset(Long.parseLong(arguments[0]));
    }
  }

  @Override
  public double[] reset(ResetOptions options) {
    double[] drawn = draw();
    if (Boolean.getBoolean("gambler.prints")) {
      System.out.println(Arrays.toString(drawn));
    }
    return drawn;
  }

  @Override
  public Step<double[]> step(Integer action) {
    return new Step<>(draw(), 0, false);
  }

  @Override
  public Snapshot snapshot() {
    return config.copiesItsState ? () -> {} : null;
  }

  private double[] draw() {
    List<Integer> cards = new ArrayList<>(IntStream.range(0, 1000).boxed().toList());
    Collections.shuffle(cards);
    Supplier<Random> maker = Random::new;
    ThreadLocalRandom local = ThreadLocalRandom.current();
    return new double[] {
      Math.random(),
      StrictMath.random(),
      STATIC.nextDouble(),
      0.5 + Math.atan(kept.nextGaussian()) / Math.PI,
      byClock.nextFloat(),
      new Random().nextInt(1 << 30) / 0x1p30,
      new Dice().nextDouble(),
      new SplittableRandom().nextDouble(),
      RandomGenerator.getDefault().nextDouble(),
      local.nextDouble(0, 1),
      maker.get().nextDouble(),
      DoubleStream.generate(Math::random).limit(1).sum(),
      CompletableFuture.supplyAsync(Math::random).join(),
      (cards.get(0) * 1000 + cards.get(1)) / 1e6
    };
  }
}
