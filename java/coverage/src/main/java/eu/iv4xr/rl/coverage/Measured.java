package eu.iv4xr.rl.coverage;

import eu.iv4xr.rl.environment.generic.Exposed;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.Layer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Adds to an environment's info what each reset and step newly reached in its episode. */
final class Measured<O, A> extends Layer<O, A> {
  private static final boolean REWARDED = Boolean.getBoolean("iv4xrl.coverage.reward");
  private static final String NEW = "new_coverage";

  private static final Map<String, ?> NOTHING_NEW = Map.of(NEW, 0);

  private final Recorder recorder;

  private Measured(RLEnvironment<O, A> inner, Recorder recorder) {
    super(inner);
    this.recorder = recorder;
  }

  static RLEnvironment<?, ?> make(Supplier<RLEnvironment<?, ?>> constructor) {
    Recorder recorder = new Recorder();
    return new Measured<>(recording(recorder, constructor), recorder);
  }

  private static <T> T recording(Recorder recorder, Supplier<T> call) {
    Seat seat = Seat.current();
    seat.assign(recorder);
    try {
      return call.get();
    } finally {
      seat.assign(null);
      recorder.collect();
    }
  }

  @Override
  public O reset(ResetOptions options) {
    recorder.clear();
    return recording(recorder, () -> inner.reset(options));
  }

  @Override
  public Step<O> step(A action) {
    Step<O> step = recording(recorder, () -> inner.step(action));
    return REWARDED && step != null
        ? new Step<>(step.observation(), recorder.freshCount(), step.terminated(), step.truncated())
        : step;
  }

  @Override
  public Map<String, ?> info() {
    Map<String, ?> own = inner.info();
    int count = recorder.freshCount();
    Map<String, ?> added = count == 0 ? NOTHING_NEW : Map.of(NEW, count);
    if (own.isEmpty()) {
      return added;
    }
    Map<String, Object> both = new LinkedHashMap<>(own);
    both.putAll(added);
    return both;
  }

  @Override
  public Snapshot snapshot() {
    Snapshot state = inner.snapshot();
    if (state == null) {
      return null;
    }
    Snapshot probes = recorder.snapshot();
    return () -> {
      state.restore();
      probes.restore();
    };
  }

  /** Where the latest reset or step was new, as {@code com.acme.Shop:42}. */
  @Exposed(readOnly = true)
  public List<String> newLines() {
    return recorder.freshPlaces();
  }

  /** All that this JVM has reached, as the bytes of a jacoco.exec file. */
  @Exposed(readOnly = true)
  public byte[] coverageData() {
    return Probes.executionData();
  }
}
