package eu.iv4xr.rl.environment.generic;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Runs an environment by Gymnasium's rules: seeding, the step limit, and no step outside an
 * episode. The server runs every instance through one, so a unit test that uses it sees what Python
 * will see.
 */
public final class EnvironmentRunner<O, A> implements AutoCloseable {
  /** Where an environment stands between calls. */
  public enum Phase {
    NEW("before the first reset"),
    RUNNING("during an episode"),
    ENDED("after the episode has ended"),
    FAILED("after the environment has failed");

    private final String when;

    Phase(String when) {
      this.when = when;
    }
  }

  private final RLEnvironment<O, A> environment;
  private final int maxEpisodeSteps;
  private Phase phase = Phase.NEW;
  private long episodeId;
  private long stepCount;
  private boolean stepChecked;
  private long maskLength;

  public EnvironmentRunner(RLEnvironment<O, A> environment) {
    this(environment, environment.maxEpisodeSteps());
  }

  /** Replaces the environment's own step limit; {@link RLEnvironment#NO_STEP_LIMIT} lifts it. */
  public EnvironmentRunner(RLEnvironment<O, A> environment, int maxEpisodeSteps) {
    if (maxEpisodeSteps < 1 && maxEpisodeSteps != RLEnvironment.NO_STEP_LIMIT) {
      throw new IllegalArgumentException(
          "max_episode_steps is " + maxEpisodeSteps + "; it must be positive, or -1 for no limit");
    }
    this.environment = environment;
    this.maxEpisodeSteps = maxEpisodeSteps;
  }

  /** Starts an episode, continuing the random stream. */
  public O reset() {
    return start(ResetOptions.NONE);
  }

  public O reset(long seed) {
    return reset(BigInteger.valueOf(seed), Map.of());
  }

  /** Starts an episode. A null seed continues the random stream. */
  public O reset(BigInteger seed, Map<String, ?> options) {
    if (seed != null) {
      environment.random().seed(seed);
    }
    return start(new ResetOptions(options, seed != null));
  }

  private O start(ResetOptions options) {
    phase = Phase.FAILED;
    O observation = environment.reset(options);
    if (episodeId == 0) {
      requireInSpace(observation);
    }
    episodeId++;
    stepCount = 0;
    phase = Phase.RUNNING;
    return observation;
  }

  /**
   * Applies an action.
   *
   * @throws InvalidActionException if it is outside the action space
   * @throws ResetNeededException if no episode is under way
   */
  public Step<O> step(A action) {
    requireRunning();
    Optional<String> fault = environment.actionSpace().whyOutside(action, false);
    if (fault.isPresent()) {
      throw new InvalidActionException(fault.get());
    }
    return stepUnchecked(action);
  }

  /** As {@link #step}, for a caller that has already checked the action and the phase. */
  public Step<O> stepUnchecked(A action) {
    Step<O> step;
    try {
      step = Objects.requireNonNull(environment.step(action), "step() returned null");
      if (!stepChecked) {
        requireInSpace(step.observation());
        stepChecked = true;
      }
      if (!Double.isFinite(step.reward())) {
        throw new IllegalStateException(
            "step() gave the reward " + step.reward() + "; a reward must be a finite number");
      }
    } catch (Throwable e) {
      phase = Phase.FAILED;
      throw e;
    }
    boolean truncated = ++stepCount == maxEpisodeSteps || step.truncated();
    if (truncated || step.terminated()) {
      phase = Phase.ENDED;
    }
    // Always a new record: the JIT can then keep both in registers, which a merge would prevent.
    return new Step<>(step.observation(), step.reward(), step.terminated(), truncated);
  }

  public void requireRunning() {
    if (phase != Phase.RUNNING) {
      throw new ResetNeededException("cannot step " + phase.when + "; call reset()");
    }
  }

  /** Throws, naming the key and the value, if an observation is outside its space. NaN passes. */
  public void requireInSpace(O observation) {
    Optional<String> fault = environment.observationSpace().whyOutside(observation, true);
    if (fault.isPresent()) {
      throw new IllegalStateException(
          "reset() or step() gave an observation outside its space: " + fault.get());
    }
  }

  /** Cuts short an episode that is under way, or that has failed. */
  public void endEpisode() {
    if (phase != Phase.NEW) {
      phase = Phase.ENDED;
    }
  }

  /** Gives the episode under way the number of the one that it repeats. */
  public void renumberEpisode(long id) {
    episodeId = id;
  }

  /** The number of the latest episode, from 1. */
  public long episodeId() {
    return episodeId;
  }

  /** Ends the episode because its latest outcome could not be delivered. */
  public void abandonEpisode() {
    phase = Phase.FAILED;
  }

  /** The info of the latest reset or step, with any mask as {@code action_mask}. */
  public Map<String, ?> info() {
    Map<String, ?> info = infoWithoutMask();
    boolean[] mask = actionMask();
    if (mask == null) {
      return info;
    }
    // Gymnasium's sample(mask=...) takes int8 only.
    byte[] flags = new byte[mask.length];
    for (int i = 0; i < mask.length; i++) {
      flags[i] = (byte) (mask[i] ? 1 : 0);
    }
    if (info.isEmpty()) {
      return Map.of("action_mask", flags);
    }
    Map<String, Object> withMask = new LinkedHashMap<>(info);
    withMask.put("action_mask", flags);
    return withMask;
  }

  /** The environment's own info. */
  public Map<String, ?> infoWithoutMask() {
    return Objects.requireNonNull(environment.info(), "info() returned null");
  }

  /** The environment's mask, checked against its action space; null if it has none. */
  public boolean[] actionMask() {
    boolean[] mask = environment.actionMask();
    if (mask != null && maskLength() == 0) {
      throw new IllegalStateException(
          "actionMask() needs a discrete, multi-discrete or multi-binary action space");
    }
    if (mask != null && mask.length != maskLength) {
      throw new IllegalStateException(
          "actionMask() gave %d flags, but the action space needs %d"
              .formatted(mask.length, maskLength));
    }
    return mask;
  }

  /** How many flags a mask has; 0 if the action space can have none. */
  public long maskLength() {
    if (maskLength == 0) {
      maskLength = maskLength(environment.actionSpace());
    }
    return maskLength;
  }

  private static long maskLength(RLSpace<?> space) {
    if (space instanceof DiscreteSpace discrete) {
      return discrete.n();
    } else if (space instanceof MappedSpace<?, ?> mapped) {
      return maskLength(mapped.base());
    } else if (space instanceof MultiDiscreteSpace multi) {
      return Arrays.stream(multi.counts()).asLongStream().sum();
    } else if (space instanceof MultiBinarySpace binary) {
      return 2L * binary.shape().size();
    }
    return 0;
  }

  /**
   * Saves the generator, the counters and the phase.
   *
   * @param environmentState restores the environment's own state; it runs first
   */
  public Snapshot snapshot(Snapshot environmentState) {
    NumpyRandom random = new NumpyRandom();
    random.copyFrom(environment.random());
    Phase savedPhase = phase;
    long savedEpisodeId = episodeId;
    long savedStepCount = stepCount;
    return () -> {
      try {
        environmentState.restore();
      } catch (Throwable e) {
        phase = Phase.FAILED;
        throw e;
      }
      environment.random().copyFrom(random);
      phase = savedPhase;
      episodeId = savedEpisodeId;
      stepCount = savedStepCount;
    };
  }

  /** {@code episode_id} (1 for the first), {@code step_count} and the environment's own fields. */
  public Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>();
    state.put("episode_id", episodeId);
    state.put("step_count", stepCount);
    if (phase != Phase.NEW) {
      environment.state().forEach(state::putIfAbsent);
    }
    return state;
  }

  public RLEnvironment<O, A> environment() {
    return environment;
  }

  public Phase phase() {
    return phase;
  }

  public int maxEpisodeSteps() {
    return maxEpisodeSteps;
  }

  @Override
  public void close() {
    environment.close();
  }
}
