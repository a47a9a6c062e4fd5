package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.connector.encoding.SpaceDescription;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.runtime.isolation.ThreadUse;
import eu.iv4xr.rl.runtime.stepping.StepExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The handshake: what a client asks to open, and how the server describes it.
 *
 * @param count the size of a vector environment; empty for a single one
 * @param configs one for each instance, in place of {@code config}; or none
 * @param threads how many instances may step at once; empty to let the server choose
 * @param truncateOnError whether an exception in a step only truncates its episode
 */
record Opening(
    Optional<String> environment,
    Map<String, Object> config,
    List<Map<String, Object>> configs,
    Optional<Integer> count,
    Optional<Integer> maxEpisodeSteps,
    Optional<Integer> threads,
    boolean truncateOnError,
    boolean invariants) {

  Opening() {
    this(
        Optional.empty(),
        Map.of(),
        List.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        false,
        true);
  }

  int size() {
    return count.orElse(1);
  }

  Map<String, Object> configOf(int row) {
    return configs.isEmpty() ? config : configs.get(row);
  }

  /** Makes every instance, or none. */
  Batch open(EnvironmentSource source, Limits limits, String threadName) {
    if (size() < 1) {
      throw new Refusal("num_envs is " + size() + "; it must be positive");
    } else if (!configs.isEmpty() && configs.size() != size()) {
      throw new Refusal("there are " + configs.size() + " configs for " + size() + " instances");
    } else if (threads.orElse(1) < 1 || threads.orElse(1) > StepExecutor.MOST_THREADS) {
      throw new Refusal(
          "num_threads is "
              + threads.get()
              + "; it must be from 1 to "
              + StepExecutor.MOST_THREADS);
    }
    limits.reserve(Limit.INSTANCES, size());
    try {
      // A single environment never leaves the session's thread.
      ThreadUse use = count.isPresent() ? source.threadUse() : ThreadUse.ANY;
      return new Batch(
          new InstanceFactory(this, source, limits),
          size(),
          count.isPresent(),
          StepExecutor.of(size(), use, threads, threadName));
    } catch (Throwable e) {
      limits.release(Limit.INSTANCES, size());
      throw e;
    }
  }

  static byte[] describe(String name, EnvironmentSource source, Batch batch, Limits limits) {
    return batch
        .call(0, runner -> describe(name, source, runner, limits))
        .integer(batch.outcomes().masks.flags)
        .toBytes();
  }

  /** All items but the last. */
  private static Output describe(
      String name, EnvironmentSource source, EnvironmentRunner<?, ?> runner, Limits limits) {
    RLEnvironment<?, ?> first = runner.environment();
    List<String> modes = new ArrayList<>();
    for (RenderMode mode : first.renderModes()) {
      modes.add(mode.name().toLowerCase(Locale.ROOT));
    }
    return new Output()
        .arrayHeader(9)
        .string(name)
        .packed(SpaceDescription.of(first.observationSpace()))
        .packed(SpaceDescription.of(first.actionSpace()))
        .value(modes)
        .integer(first.renderFps())
        .integer(runner.maxEpisodeSteps())
        .value(source.copiedClasses())
        .integer(limits.of(Limit.MESSAGE_BYTES));
  }
}
