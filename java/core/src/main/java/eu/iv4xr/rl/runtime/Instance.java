package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.runtime.isolation.InstanceScope;
import java.math.BigInteger;
import java.util.Map;

/** One environment of a batch, and the row that it reads and writes in each message. */
final class Instance<O, A> {
  final int index;
  final EnvironmentRunner<O, A> runner;
  final Layout<O> observations;
  final Layout<A> actions;
  final InstanceScope scope;

  Instance(
      int index,
      EnvironmentRunner<O, A> runner,
      InstanceScope scope,
      Layout<O> observations,
      Layout<A> actions) {
    this.index = index;
    this.runner = runner;
    this.observations = observations;
    this.actions = actions;
    this.scope = scope;
  }

  void reset(BigInteger seed, Map<String, ?> options, Outcomes outcomes) {
    try {
      scope.enter();
      if (seed != null) {
        scope.seed(seed);
      }
      outcomes.setSignals(index, 0, false, false);
      report(runner.reset(seed, options), outcomes);
    } catch (Throwable e) {
      fail(e, outcomes);
    }
  }

  @SuppressWarnings("unchecked")
  void step(Object action, Autoreset autoreset, Outcomes outcomes) {
    if (runner.phase() == EnvironmentRunner.Phase.ENDED) {
      reset(null, Map.of(), outcomes);
      return;
    }
    try {
      scope.enter();
      Step<O> step = runner.stepUnchecked((A) action);
      outcomes.setSignals(index, step.reward(), step.terminated(), step.truncated());
      if (autoreset == Autoreset.SAME_STEP && step.ended()) {
        outcomes.setEnding(index, ending(step.observation()));
        report(runner.reset(), outcomes);
      } else {
        report(step.observation(), outcomes);
      }
    } catch (Throwable e) {
      fail(e, outcomes);
    }
  }

  private void report(O observation, Outcomes outcomes) {
    Output packed = observations.packedParts() == 0 ? null : Output.scratch();
    try {
      observations.write(observation, outcomes.frame(), index, packed);
    } catch (RuntimeException e) {
      runner.requireInSpace(observation);
      throw e;
    }
    if (packed != null) {
      outcomes.setPacked(index, packed.toBytes());
    }
    outcomes.setInfo(index, runner.info());
    outcomes.setPhase(index, runner.phase());
  }

  /** Packed at once, because the reset that follows may reuse the arrays. */
  private byte[] ending(O observation) {
    Output out = Output.scratch();
    try {
      observations.pack(observation, out);
    } catch (RuntimeException e) {
      runner.requireInSpace(observation);
      throw e;
    }
    return Outcomes.writeInfo(runner.info(), out).toBytes();
  }

  void fail(Throwable error, Outcomes outcomes) {
    runner.abandonEpisode();
    outcomes.setFailure(index, error);
  }
}
