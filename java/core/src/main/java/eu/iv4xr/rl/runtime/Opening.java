package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.connector.encoding.SpaceDescription;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.runtime.isolation.InstanceScope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The handshake: what a client asks to open, and how the server describes it.
 *
 * @param count the size of a vector environment; empty for a single one
 */
record Opening(
    Optional<String> environment,
    Map<String, Object> config,
    Optional<Integer> count,
    Optional<Integer> maxEpisodeSteps) {

  Opening() {
    this(Optional.empty(), Map.of(), Optional.empty(), Optional.empty());
  }

  /** Makes every instance, or none. */
  Batch open(EnvironmentSource source, Limits limits, String threadName) {
    int size = count.orElse(1);
    if (size < 1) {
      throw new Refusal("num_envs is " + size + "; it must be positive");
    }
    limits.reserveInstances(size);
    List<EnvironmentSource.Scoped> made = new ArrayList<>();
    try {
      List<Instance<?, ?>> instances = new ArrayList<>();
      for (int index = 0; index < size; index++) {
        EnvironmentSource.Scoped next = source.create(config);
        made.add(next);
        Instance<?, ?> first = index == 0 ? null : instances.get(0);
        instances.add(place(next.environment(), next.scope(), index, size, first));
        limits.require(Limit.MESSAGE_BYTES, instances.get(0).actions.end());
      }
      return new Batch(instances, count.isPresent(), threadName);
    } catch (Throwable e) {
      limits.releaseInstances(size);
      Batch.closeAll(made).ifPresent(e::addSuppressed);
      throw e;
    }
  }

  private <O, A> Instance<O, A> place(
      RLEnvironment<O, A> made, InstanceScope scope, int index, int size, Instance<?, ?> first) {
    Layout<O> observations =
        layout(
            made.observationSpace(),
            size,
            Outcomes.observationsOffset(size),
            first == null ? null : first.observations);
    Layout<A> actions =
        layout(made.actionSpace(), size, Header.BYTES, first == null ? null : first.actions);
    if (observations.end() > Outcomes.MOST_BYTES) {
      throw new Refusal(
          "the observations of "
              + size
              + " instances are over "
              + Outcomes.MOST_BYTES
              + " bytes; use fewer");
    }
    int limit = maxEpisodeSteps.orElseGet(made::maxEpisodeSteps);
    return new Instance<>(
        index, new EnvironmentRunner<>(made, limit), scope, observations, actions);
  }

  /** Shares the first instance's layout, unless this space has Java code or classes of its own. */
  @SuppressWarnings("unchecked")
  private static <T> Layout<T> layout(RLSpace<T> space, int size, long start, Layout<?> first) {
    if (first != null && space.equals(first.space())) {
      return (Layout<T>) first;
    }
    if (first != null
        && !Arrays.equals(SpaceDescription.of(space), SpaceDescription.of(first.space()))) {
      throw new Refusal(
          "the instances of a vector environment must have equal spaces, and these differ");
    }
    return new Layout<>(space, size, start);
  }

  static byte[] describe(String name, EnvironmentSource source, Batch batch, Limits limits) {
    batch.instance(0).scope.enter();
    EnvironmentRunner<?, ?> runner = batch.instance(0).runner;
    RLEnvironment<?, ?> first = runner.environment();
    List<String> modes = new ArrayList<>();
    for (RenderMode mode : first.renderModes()) {
      modes.add(mode.name().toLowerCase(Locale.ROOT));
    }
    return new Output()
        .arrayHeader(8)
        .string(name)
        .packed(SpaceDescription.of(first.observationSpace()))
        .packed(SpaceDescription.of(first.actionSpace()))
        .value(modes)
        .integer(first.renderFps())
        .integer(runner.maxEpisodeSteps())
        .value(source.copiedClasses())
        .integer(limits.of(Limit.MESSAGE_BYTES))
        .toBytes();
  }
}
