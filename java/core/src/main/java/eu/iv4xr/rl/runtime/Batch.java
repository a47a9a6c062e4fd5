package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.ResetNeededException;
import eu.iv4xr.rl.runtime.stepping.PendingSteps;
import eu.iv4xr.rl.runtime.stepping.StepExecutor;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The instances of one session, reset and stepped together. A single environment is a batch of one.
 */
final class Batch implements AutoCloseable {
  private final Instance<?, ?>[] instances;
  private final boolean batched;
  private final int[] everyRow;
  private final Object[] actions;
  private final Outcomes outcomes;
  private final InstanceFactory factory;
  private final StepExecutor executor;
  private final PendingSteps pending;
  private int[] reported;
  private Autoreset autoreset = Autoreset.DISABLED;

  /** Makes every instance, or none. It closes the executor in the end. */
  Batch(InstanceFactory factory, int size, boolean batched, StepExecutor executor) {
    this.factory = factory;
    this.batched = batched;
    this.executor = executor;
    instances = new Instance<?, ?>[size];
    everyRow = IntStream.range(0, size).toArray();
    actions = new Object[size];
    pending = new PendingSteps(size);
    try {
      Arrays.setAll(instances, this::make);
    } catch (Throwable e) {
      closeAll().ifPresent(e::addSuppressed);
      throw e;
    }
    Layout<?> observations = instances[0].observations;
    MaskColumns masks = new MaskColumns(instances[0].runner, size, (int) observations.end());
    outcomes = new Outcomes(size, batched, observations.packedParts(), masks);
  }

  private Instance<?, ?> make(int row) {
    return executor.call(row, () -> factory.make(row));
  }

  /** Puts a new instance in the place of a single environment's. */
  void renew() {
    instances[0].runner.abandonEpisode();
    // The old one goes first: it may hold a port or a file.
    instances[0].close();
    instances[0] = factory.remake(instances[0]);
  }

  /** Asks something of an idle instance, on its thread and in its scope. */
  <T> T call(int row, Function<EnvironmentRunner<?, ?>, T> question) {
    return executor.call(
        row,
        () -> {
          instances[row].scope.enter();
          return question.apply(instances[row].runner);
        });
  }

  int size() {
    return instances.length;
  }

  boolean batched() {
    return batched;
  }

  Instance<?, ?> instance(int row) {
    return instances[row];
  }

  Outcomes outcomes() {
    return outcomes;
  }

  int requestBytes() {
    return (int) instances[0].actions.end();
  }

  int replyBytes() {
    return outcomes.masks.end();
  }

  List<Thread> busyThreads() {
    return executor.busyThreads();
  }

  void setAutoreset(Autoreset autoreset) {
    if (!batched) {
      throw new Refusal("only a vector environment resets by itself");
    }
    this.autoreset = autoreset;
  }

  /** Checks a client's choice of instances, none of which may be stepping. Null means all. */
  int[] idleRows(int[] rows) {
    if (rows == null && pending.size() == 0) {
      return everyRow;
    }
    BitSet seen = new BitSet();
    for (int row : rows == null ? everyRow : rows) {
      if (row < 0 || row >= size() || seen.get(row)) {
        throw new Refusal("instance " + row + " is named twice, or is not one of " + size());
      } else if (pending.contains(row)) {
        throw new Refusal("instance " + row + " was sent an action; call recv() first");
      }
      seen.set(row);
    }
    return rows;
  }

  /** Resets some rows, or with null all, and reports every row. Pending steps are dropped. */
  byte[] reset(int[] chosen, IntFunction<BigInteger> seeds, Map<String, ?> options) {
    if (chosen == null && pending.size() > 0) {
      outcomes.discard(pending.take(pending.await(pending.size()), row -> true));
    }
    idleRows(null);
    if (instances[0].isClosed()) {
      renew(); // Its constructor threw at the last attempt.
    }
    int[] rows = idleRows(chosen);
    if (rows.length < size()) {
      requireObserved(rows);
      for (int row = 0; outcomes.masks.flags > 0 && row < size(); row++) {
        outcomes.masks.write(null, outcomes.frame(), row);
      }
    }
    executor.run(
        rows,
        row -> {
          if (mayRun()) {
            instances[row].reset(seeds.apply(row), options, outcomes);
          }
        });
    return report(everyRow, false);
  }

  /** A partial reset reports the other rows' last observations, so they must have some. */
  private void requireObserved(int[] resetting) {
    BitSet others = new BitSet();
    others.set(0, size());
    Arrays.stream(resetting).forEach(others::clear);
    for (int row : others.stream().toArray()) {
      EnvironmentRunner.Phase phase = outcomes.phase(row);
      if (phase == EnvironmentRunner.Phase.NEW || phase == EnvironmentRunner.Phase.FAILED) {
        throw InstanceFailure.resetNeeded(
            row, "it has no observation, so the reset must include it");
      }
    }
  }

  /** Reads and checks every action, so that a bad one steps nothing. */
  void readActions(int[] rows, ByteBuffer frame, Input packed) {
    Layout<?> first = instances[0].actions;
    boolean plain = first.isPlain();
    int row = 0;
    try {
      for (int i = 0; i < rows.length; i++) {
        row = rows[i];
        EnvironmentRunner.Phase phase = outcomes.phase(row);
        if (phase != EnvironmentRunner.Phase.RUNNING
            && (phase != EnvironmentRunner.Phase.ENDED || autoreset != Autoreset.NEXT_STEP)) {
          instances[row].runner.requireRunning();
        }
        // A plain action leaves the instance's memory in the cache of the core that steps it.
        actions[row] = plain ? first.read(frame, row, packed) : instances[row].read(frame, packed);
      }
    } catch (ResetNeededException e) {
      throw InstanceFailure.resetNeeded(row, e.getMessage());
    } catch (IllegalArgumentException e) {
      // Also what a record's constructor throws when it refuses the parts of an action.
      throw InstanceFailure.invalidAction(row, e.getMessage());
    }
  }

  /** Steps every row with the actions last read. */
  byte[] step() {
    executor.step(everyRow, this::stepRow);
    return report(everyRow, false);
  }

  private void stepRow(int row) {
    if (mayRun()) {
      instances[row].step(actions[row], autoreset, outcomes);
    }
  }

  /** Also clears an interrupt that the instance before may have left on this thread. */
  private boolean mayRun() {
    Thread.interrupted();
    return !executor.isAborted();
  }

  /** Skips the rows that have not started, and interrupts the others. From any thread. */
  void abort() {
    executor.abort();
  }

  /** Marks the episodes of some rows as over, so that they are reset like any that ended. */
  void endEpisodes(int[] chosen) {
    for (int row : idleRows(chosen)) {
      instances[row].runner.endEpisode();
      outcomes.setPhase(row, instances[row].runner.phase());
    }
  }

  /** Starts stepping some rows with the actions last read. */
  void send(int[] rows) {
    pending.add(rows);
    executor.start(
        rows,
        row -> {
          stepRow(row);
          pending.finish(row);
        });
  }

  /**
   * Waits until {@code least} sent rows have finished, and says how many have. Rows that failed are
   * reported first and alone, so that no other row's step is lost.
   */
  int ready(int least) {
    int ready = pending.await(least);
    int[] failed = pending.take(ready, outcomes::hasFailed);
    if (failed.length > 0) {
      report(failed, true);
    }
    return ready;
  }

  /** Reports the first rows to finish. */
  byte[] receive(int count) {
    if (count < 0 || count > pending.finished()) {
      ready(count);
    }
    return report(pending.take(count, row -> true), true);
  }

  private byte[] report(int[] rows, boolean named) {
    if (executor.isAborted()) {
      throw new Refusal("the session is ending");
    }
    reported = rows;
    try {
      return outcomes.tail(rows, named);
    } catch (InstanceFailure e) {
      throw e;
    } catch (Throwable e) {
      loseReport();
      throw e;
    }
  }

  /** Ends the episodes of the rows last reported, because the client will never see that step. */
  void loseReport() {
    for (int row : reported) {
      instances[row].runner.abandonEpisode();
      outcomes.setPhase(row, EnvironmentRunner.Phase.FAILED);
    }
  }

  @Override
  public void close() {
    Optional<InstanceFailure> failure = closeAll();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  /** Closes each instance that was made, even if some throw, and returns the first failure. */
  private Optional<InstanceFailure> closeAll() {
    InstanceFailure first = null;
    try (executor) {
      executor.drain();
      for (int row = 0; row < size() && instances[row] != null; row++) {
        try {
          Instance<?, ?> instance = instances[row];
          executor.call(
              row,
              () -> {
                instance.close();
                return null;
              });
        } catch (Throwable e) {
          first = first == null ? new InstanceFailure(List.of(row), e) : first;
        }
      }
    }
    return Optional.ofNullable(first);
  }
}
