package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.testing.BrokenInvariantError;
import eu.iv4xr.rl.runtime.isolation.InstanceScope;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An instance whose exceptions truncate its episode, on the last observation that it gave. */
final class TruncatingInstance<O, A> extends Instance<O, A> {
  private static final String KEY = "java_error";
  private static final int MOST_RESETS = 10;

  private final Set<Object> loggedKinds;
  private byte[] lastObservation;

  /**
   * @param loggedKinds shared by the instances of a batch, and thread-safe
   */
  TruncatingInstance(
      int index,
      EnvironmentRunner<O, A> runner,
      InstanceScope scope,
      Layout<O> observations,
      Layout<A> actions,
      Set<Object> loggedKinds) {
    super(index, runner, scope, observations, actions);
    this.loggedKinds = loggedKinds;
  }

  /** Packing comes first: it refuses a faulty observation before any of it is in the frame. */
  @Override
  void report(O observation, Outcomes outcomes) {
    lastObservation = pack(observation);
    super.report(observation, outcomes);
  }

  @Override
  boolean advance(Object action, boolean sameStep, Outcomes outcomes) {
    try {
      return super.advance(action, sameStep, outcomes);
    } catch (Throwable e) {
      Map<String, String> info = Map.of(KEY, absorb(e));
      runner.endEpisode();
      outcomes.setSignals(index, 0, false, true);
      outcomes.setPhase(index, runner.phase());
      if (sameStep) {
        outcomes.setEnding(index, lastObservation, info);
      } else {
        outcomes.setInfo(index, info);
      }
      return sameStep;
    }
  }

  @Override
  void autoreset(Outcomes outcomes) {
    String error = null;
    for (int attempt = 1; ; attempt++) {
      try {
        super.autoreset(outcomes);
        break;
      } catch (Throwable e) {
        if (attempt == MOST_RESETS) {
          throw e;
        }
        error = absorb(e);
      }
    }
    if (error != null) {
      Map<String, Object> info = new LinkedHashMap<>(outcomes.info(index));
      info.put(KEY, error);
      outcomes.setInfo(index, info);
    }
  }

  /** Describes an error for info, and logs it if it is the first of its kind. */
  private String absorb(Throwable error) {
    if (error instanceof OutOfMemoryError exhausted) {
      throw exhausted;
    }
    if (loggedKinds.add(kindOf(error))) {
      System.getLogger(TruncatingInstance.class.getPackageName())
          .log(
              System.Logger.Level.WARNING,
              "an error ended an episode of instance " + index + "; others like it go to info only",
              error);
    }
    return error.toString();
  }

  /** Its class, and the innermost line outside the JDK. An invariant is known by its name. */
  private static Object kindOf(Throwable error) {
    return List.of(
        error.getClass(),
        error instanceof BrokenInvariantError
            ? error.getMessage()
            : Arrays.stream(error.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .findFirst());
  }
}
