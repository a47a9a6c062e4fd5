package bench;

import eu.iv4xr.rl.environment.derived.Range;
import eu.iv4xr.rl.environment.derived.Spaces;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.loop.Agent;
import eu.iv4xr.rl.environment.loop.LoopEnvironment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Environments that do no work, each with another kind of thing to carry across. */
public final class Shapes {
  private static final RLSpace<float[]> FOUR = RLSpace.box(0, 1, 4);
  private static final RLSpace<Integer> TWO = RLSpace.discrete(2);

  private Shapes() {}

  /** Observes one value for ever. */
  public abstract static class Still<O, A> extends RLEnvironment<O, A> {
    private final O value;

    Still(RLSpace<O> observations, RLSpace<A> actions, O value) {
      super(observations, actions);
      this.value = value;
    }

    Still(RLSpace<O> observations, RLSpace<A> actions) {
      this(observations, actions, observations.sample(new NumpyRandom(0)));
    }

    @Override
    public O reset(ResetOptions options) {
      return value;
    }

    @Override
    public Step<O> step(A action) {
      return new Step<>(value, 1, false);
    }

    @Override
    public int maxEpisodeSteps() {
      return 500;
    }
  }

  public static final class FiftyKeys extends Still<Map<String, float[]>, Integer> {
    public FiftyKeys() {
      super(
          RLSpace.dict(
              IntStream.range(0, 50).boxed().collect(Collectors.toMap(i -> "key" + i, i -> FOUR))),
          TWO);
    }
  }

  public static final class Deep extends Still<Map<String, Object>, Integer> {
    public Deep() {
      super(nest(8), TWO);
    }

    private static RLSpace<Map<String, Object>> nest(int depth) {
      return RLSpace.dict(Map.of("here", FOUR, "below", depth == 1 ? FOUR : nest(depth - 1)));
    }
  }

  public static final class DictAction extends Still<float[], DictAction.Order> {
    public record Order(int gear, float[] pedals) {}

    public DictAction() {
      super(
          FOUR,
          RLSpace.dict(
              Order.class,
              RLSpace.field("gear", Order::gear, TWO),
              RLSpace.field("pedals", Order::pedals, FOUR)));
    }
  }

  public static final class MultiAction extends Still<float[], int[]> {
    public MultiAction() {
      super(FOUR, RLSpace.multiDiscrete(3, 3, 3, 3, 3, 3));
    }
  }

  public static final class BoxAction extends Still<float[], float[]> {
    public BoxAction() {
      super(FOUR, FOUR);
    }
  }

  public static final class Informative extends Still<float[], Integer> {
    private static final List<String> KEYS =
        IntStream.range(0, 60).mapToObj(i -> "key" + i).toList();

    public Informative() {
      super(FOUR, TWO);
    }

    @Override
    public Map<String, ?> info() {
      Map<String, Double> info = new HashMap<>();
      for (int i = random().integers(30), end = i + 30; i < end; i++) {
        info.put(KEYS.get(i), (double) i);
      }
      return info;
    }
  }

  public static final class LongText extends Still<String, Integer> {
    public LongText() {
      super(RLSpace.text(10_000), TWO, "ten chars ".repeat(1000));
    }
  }

  public static final class Points extends Still<List<float[]>, Integer> {
    public Points() {
      super(RLSpace.sequence(FOUR).stacked(), TWO, points(1000));
    }
  }

  public static final class Network extends Still<Graph<float[], float[]>, Integer> {
    public Network() {
      super(
          RLSpace.graph(FOUR, FOUR),
          TWO,
          new Graph<>(points(200), points(600), new NumpyRandom(0).ints(1200, 0, 200).toArray()));
    }
  }

  private static List<float[]> points(int count) {
    return Stream.generate(() -> new float[4]).limit(count).toList();
  }

  public static final class Brief extends Still<float[], Integer> {
    public Brief() {
      super(FOUR, TWO);
    }

    @Override
    public int maxEpisodeSteps() {
      return 2;
    }
  }

  /** Each instance of a vector gets a copy of this class. JPype's instances share the field. */
  public static final class Legacy extends Still<float[], Integer> {
    private static int steps;

    public Legacy() {
      super(FOUR, TWO);
    }

    @Override
    public Step<float[]> step(Integer action) {
      return new Step<>(super.step(action).observation(), ++steps % 2, false);
    }
  }

  public static final class Masked extends Still<float[], Integer> {
    private final boolean[] mask = new boolean[20];

    public Masked() {
      super(FOUR, RLSpace.discrete(20));
    }

    @Override
    public boolean[] actionMask() {
      mask[random().integers(mask.length)] ^= true;
      return mask;
    }
  }

  public static final class Saving extends Still<float[], Integer> {
    public Saving() {
      super(FOUR, TWO);
    }

    @Override
    public Snapshot snapshot() {
      return () -> {};
    }
  }

  public static final class Looping extends LoopEnvironment<float[], Integer> {
    public Looping() {
      super(FOUR, TWO);
    }

    @Override
    protected Step<float[]> run(Agent<float[], Integer> agent, ResetOptions options) {
      float[] observation = new float[4];
      for (int turn = 0; turn < 500; turn++) {
        agent.decide(observation, 1);
      }
      return new Step<>(observation, 1, true);
    }
  }

  public record Pose(
      double x, double y, double speed, @Range(min = 0, max = 9) int lane, boolean braking) {}

  /** Makes a new pose on each step, as an environment over records does. */
  public abstract static class Driving extends RLEnvironment<Pose, Integer> {
    private double x;

    Driving(RLSpace<Pose> poses) {
      super(poses, TWO);
    }

    @Override
    public Pose reset(ResetOptions options) {
      return step(0).observation();
    }

    @Override
    public Step<Pose> step(Integer action) {
      x += action;
      return new Step<>(new Pose(x, -x, action, action + 3, action == 0), 1, false);
    }
  }

  public static final class DerivedFlat extends Driving {
    public DerivedFlat() {
      super(Spaces.flatObservation(Pose.class));
    }
  }

  public static final class WrittenFlat extends Driving {
    private static final RLSpace<Pose> POSES =
        RLSpace.box(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 5)
            .map(
                v -> new Pose(v[0], v[1], v[2], (int) v[3], v[4] > 0),
                p ->
                    new float[] {
                      (float) p.x, (float) p.y, (float) p.speed, p.lane, p.braking ? 1 : 0
                    });

    public WrittenFlat() {
      super(POSES);
    }
  }

  public static final class DerivedDict extends Driving {
    public DerivedDict() {
      super(Spaces.of(Pose.class));
    }
  }

  public static final class WrittenDict extends Driving {
    private static final RLSpace<Double> REAL =
        RLSpace.box(DType.FLOAT64, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 1)
            .map(v -> v[0], v -> new double[] {v});
    private static final RLSpace<Pose> POSES =
        RLSpace.dict(
            Pose.class,
            RLSpace.field("x", Pose::x, REAL),
            RLSpace.field("y", Pose::y, REAL),
            RLSpace.field("speed", Pose::speed, REAL),
            RLSpace.field("lane", Pose::lane, RLSpace.discrete(10)),
            RLSpace.field("braking", Pose::braking, TWO.map(v -> v == 1, v -> v ? 1 : 0)));

    public WrittenDict() {
      super(POSES);
    }
  }
}
