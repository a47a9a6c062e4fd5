package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.runtime.isolation.InstanceScope;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Map;

/** One environment of a batch, and the row that it reads and writes in each message. */
sealed class Instance<O, A> permits TruncatingInstance {
  final int index;
  final EnvironmentRunner<O, A> runner;
  final Layout<O> observations;
  final Layout<A> actions;
  final InstanceScope scope;
  private boolean closed;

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

  /** Reads an action, which may run the user's decoders. */
  final A read(ByteBuffer frame, Input packed) {
    scope.enter();
    return actions.read(frame, index, packed);
  }

  final void step(Object action, Autoreset autoreset, Outcomes outcomes) {
    try {
      scope.enter();
      if (runner.phase() == EnvironmentRunner.Phase.ENDED) {
        outcomes.setSignals(index, 0, false, false);
        autoreset(outcomes);
      } else if (advance(action, autoreset == Autoreset.SAME_STEP, outcomes)) {
        autoreset(outcomes);
      }
    } catch (Throwable e) {
      fail(e, outcomes);
    }
  }

  /** Applies an action, and says whether the next episode is to start at once. */
  @SuppressWarnings("unchecked")
  boolean advance(Object action, boolean sameStep, Outcomes outcomes) {
    Step<O> step = runner.stepUnchecked((A) action);
    outcomes.setSignals(index, step.reward(), step.terminated(), step.truncated());
    if (sameStep && step.ended()) {
      // Packed at once, because the reset that follows may reuse the arrays.
      outcomes.setEnding(index, pack(step.observation()), runner.info());
      return true;
    }
    report(step.observation(), outcomes);
    return false;
  }

  void autoreset(Outcomes outcomes) {
    report(runner.reset(), outcomes);
  }

  void report(O observation, Outcomes outcomes) {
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
    if (outcomes.masks.flags == 0) {
      outcomes.setInfo(index, runner.info());
    } else {
      outcomes.setInfo(index, runner.infoWithoutMask());
      outcomes.masks.write(runner.actionMask(), outcomes.frame(), index);
    }
    outcomes.setPhase(index, runner.phase());
  }

  final byte[] pack(O observation) {
    Output out = Output.scratch();
    try {
      observations.pack(observation, out);
    } catch (RuntimeException e) {
      runner.requireInSpace(observation);
      throw e;
    }
    return out.toBytes();
  }

  final void close() {
    if (!closed) {
      closed = true;
      new EnvironmentSource.Scoped(runner.environment(), scope).close();
    }
  }

  final boolean isClosed() {
    return closed;
  }

  private void fail(Throwable error, Outcomes outcomes) {
    runner.abandonEpisode();
    outcomes.setFailure(index, error);
  }
}
