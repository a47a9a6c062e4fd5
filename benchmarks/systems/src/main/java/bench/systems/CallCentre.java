package bench.systems;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import umontreal.ssj.randvar.ExponentialGen;
import umontreal.ssj.randvar.LognormalGen;
import umontreal.ssj.randvar.RandomVariateGen;
import umontreal.ssj.rng.MRG32k3a;
import umontreal.ssj.simevents.Event;
import umontreal.ssj.simevents.Sim;
import umontreal.ssj.simevents.Simulator;
import umontreal.ssj.stat.Tally;

/** SSJ's event simulator, through its static {@code Sim}: staff each quarter hour of a day. */
public class CallCentre extends RLEnvironment<float[], Integer> {
  private static final double PERIOD_MINUTES = 15;
  private static final int PERIODS = 96;

  private final MRG32k3a stream = new MRG32k3a();
  private final RandomVariateGen gaps = new ExponentialGen(stream, 4);
  private final RandomVariateGen talks = new LognormalGen(stream, 1, 0.5);
  private final Queue<Double> waitingSince = new ArrayDeque<>();
  private final Tally waits = new Tally();
  private int agents;
  private int busy;
  private int period;

  public CallCentre() {
    super(RLSpace.box(0, 10_000, 4), RLSpace.discrete(5));
  }

  @Override
  public float[] reset(ResetOptions options) {
    long[] seed = new long[6];
    Arrays.setAll(seed, i -> random().integers(1, Integer.MAX_VALUE));
    stream.setSeed(seed);
    waitingSince.clear();
    waits.init();
    busy = 0;
    period = 0;
    init();
    after(gaps.nextDouble(), this::arrive);
    return observe();
  }

  @Override
  public Step<float[]> step(Integer action) {
    agents = 10 + 2 * action;
    waits.init();
    answer();
    after(PERIOD_MINUTES, this::stop);
    start();
    period++;
    return new Step<>(observe(), -agents - 0.1 * waits.sum(), period == PERIODS);
  }

  private void arrive() {
    after(gaps.nextDouble(), this::arrive);
    waitingSince.add(time());
    answer();
  }

  private void answer() {
    while (busy < agents && !waitingSince.isEmpty()) {
      busy++;
      waits.add(time() - waitingSince.remove());
      after(talks.nextDouble(), this::hangUp);
    }
  }

  private void hangUp() {
    busy--;
    answer();
  }

  private float[] observe() {
    float meanWait = waits.numberObs() == 0 ? 0 : (float) waits.average();
    return new float[] {(float) time(), waitingSince.size(), busy, meanWait};
  }

  void after(double minutes, Runnable happening) {
    new Event() {
      @Override
      public void actions() {
        happening.run();
      }
    }.schedule(minutes);
  }

  void init() {
    Sim.init();
  }

  void start() {
    Sim.start();
  }

  void stop() {
    Sim.stop();
  }

  double time() {
    return Sim.time();
  }

  /** The same model with a {@link Simulator} of its own, as SSJ advises for several in one JVM. */
  public static final class OwnSimulator extends CallCentre {
    private final Simulator simulator = new Simulator();

    @Override
    void after(double minutes, Runnable happening) {
      new Event(simulator) {
        @Override
        public void actions() {
          happening.run();
        }
      }.schedule(minutes);
    }

    @Override
    void init() {
      simulator.init();
    }

    @Override
    void start() {
      simulator.start();
    }

    @Override
    void stop() {
      simulator.stop();
    }

    @Override
    double time() {
      return simulator.time();
    }
  }
}
