package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.connector.encoding.SpaceDescription;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.testing.Harness;
import eu.iv4xr.rl.runtime.isolation.InstanceScope;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes the instances of one batch as its client asked, one at a time. */
final class InstanceFactory {
  private final Opening opening;
  private final EnvironmentSource source;
  private final Limits limits;
  private final Set<Object> loggedErrors = ConcurrentHashMap.newKeySet();
  private Layout<?> firstObservations;
  private Layout<?> firstActions;

  InstanceFactory(Opening opening, EnvironmentSource source, Limits limits) {
    this.opening = opening;
    this.source = source;
    this.limits = limits;
  }

  Instance<?, ?> make(int row) {
    return adopt(source.create(opening.configOf(row)), row);
  }

  Instance<?, ?> remake(Instance<?, ?> closed) {
    return adopt(source.recreate(opening.configOf(closed.index), closed.scope), closed.index);
  }

  private Instance<?, ?> adopt(EnvironmentSource.Scoped made, int row) {
    try {
      RLEnvironment<?, ?> environment =
          opening.invariants() ? made.environment() : Harness.withoutInvariants(made.environment());
      return place(environment, made.scope(), row);
    } catch (Throwable e) {
      // Closes it, keeping the first exception.
      try (made) {
        throw e;
      }
    }
  }

  private <O, A> Instance<O, A> place(RLEnvironment<O, A> made, InstanceScope scope, int row) {
    int size = opening.size();
    Layout<O> observations =
        layout(made.observationSpace(), Outcomes.observationsOffset(size), firstObservations);
    Layout<A> actions = layout(made.actionSpace(), Header.BYTES, firstActions);
    if (firstActions == null) {
      firstObservations = observations;
      firstActions = actions;
    }
    if (observations.end() > Outcomes.MOST_BYTES) {
      throw new Refusal(
          "the observations of %d instances are over %d bytes; use fewer"
              .formatted(size, Outcomes.MOST_BYTES));
    }
    limits.require(Limit.MESSAGE_BYTES, actions.end());
    EnvironmentRunner<O, A> runner =
        new EnvironmentRunner<>(made, opening.maxEpisodeSteps().orElseGet(made::maxEpisodeSteps));
    return opening.truncateOnError()
        ? new TruncatingInstance<>(row, runner, scope, observations, actions, loggedErrors)
        : new Instance<>(row, runner, scope, observations, actions);
  }

  /** Shares the first instance's layout, unless this space has Java code or classes of its own. */
  @SuppressWarnings("unchecked")
  private <T> Layout<T> layout(RLSpace<T> space, long start, Layout<?> first) {
    if (first != null && space.equals(first.space())) {
      return (Layout<T>) first;
    }
    if (first != null
        && !Arrays.equals(SpaceDescription.of(space), SpaceDescription.of(first.space()))) {
      throw new Refusal(
          "the instances of a vector environment must have equal spaces, and these differ");
    }
    return new Layout<>(space, opening.size(), start);
  }
}
