package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.ResetNeededException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * The instances of one session, reset and stepped together. A single environment is a batch of one.
 */
final class Batch implements AutoCloseable {
  private final Instance<?, ?>[] instances;
  private final boolean batched;
  private final int[] everyRow;
  private final Object[] actions;
  private final Outcomes outcomes;
  private final Crew crew;
  private final boolean sharedActionLayout;

  private final Flight flight;
  private Autoreset autoreset = Autoreset.DISABLED;

  Batch(List<Instance<?, ?>> instances, boolean batched, String threadName) {
    int size = instances.size();
    this.instances = instances.toArray(new Instance<?, ?>[0]);
    this.batched = batched;
    everyRow = new int[size];
    boolean shared = true;
    for (int row = 0; row < size; row++) {
      everyRow[row] = row;
      shared &= this.instances[row].actions == this.instances[0].actions;
    }
    sharedActionLayout = shared;
    actions = new Object[size];
    outcomes = new Outcomes(size, batched, this.instances[0].observations.packedParts());
    flight = new Flight(size);
    crew = new Crew(size, threadName);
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
    return (int) instances[0].observations.end();
  }

  List<Thread> busyThreads() {
    return crew.busyThreads();
  }

  void setAutoreset(Autoreset autoreset) {
    if (!batched) {
      throw new Refusal("only a vector environment resets by itself");
    }
    this.autoreset = autoreset;
  }

  /** Checks a client's choice of instances, none of which may be stepping. Null means all. */
  int[] idleRows(int[] rows) {
    if (rows == null && flight.size() == 0) {
      return everyRow;
    }
    BitSet seen = new BitSet();
    for (int row : rows == null ? everyRow : rows) {
      if (row < 0 || row >= size() || seen.get(row)) {
        throw new Refusal("instance " + row + " is named twice, or is not one of " + size());
      } else if (flight.contains(row)) {
        throw new Refusal("instance " + row + " was sent an action; call recv() first");
      }
      seen.set(row);
    }
    return rows;
  }

  /** Resets some rows, or with null all, and reports every row. Steps in flight are dropped. */
  byte[] reset(int[] chosen, IntFunction<BigInteger> seeds, Map<String, ?> options) {
    if (chosen == null && flight.size() > 0) {
      outcomes.discard(flight.take(flight.await(flight.size()), row -> true));
    }
    idleRows(null);
    int[] rows = idleRows(chosen);
    if (rows.length < size()) {
      requireObserved(rows);
    }
    crew.runUnmeasured(
        rows.length,
        i -> {
          if (mayRun()) {
            instances[rows[i]].reset(seeds.apply(rows[i]), options, outcomes);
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
    int row = 0;
    try {
      for (int i = 0; i < rows.length; i++) {
        row = rows[i];
        EnvironmentRunner.Phase phase = outcomes.phase(row);
        if (phase != EnvironmentRunner.Phase.RUNNING
            && (phase != EnvironmentRunner.Phase.ENDED || autoreset != Autoreset.NEXT_STEP)) {
          instances[row].runner.requireRunning();
        }
        actions[row] =
            (sharedActionLayout ? first : instances[row].actions).read(frame, row, packed);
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
    crew.run(size(), this::stepRow);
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
    return !crew.isAborted();
  }

  /** Skips the rows that have not started, and interrupts the others. From any thread. */
  void abort() {
    crew.abort();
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
    flight.depart(rows);
    crew.start(
        rows.length,
        i -> {
          stepRow(rows[i]);
          // Now, so that `ready` can report this row alone.
          outcomes.checkInfo(rows[i], this::abandon);
          flight.land(rows[i]);
        });
  }

  /** See {@link Crew#catchUp}. */
  boolean catchUp(Consumer<BooleanSupplier> relief) {
    return crew.catchUp(relief);
  }

  /**
   * Waits until {@code least} sent rows have finished, and says how many have. Rows that failed are
   * reported first and alone, so that no other row's step is lost.
   */
  int ready(int least) {
    int ready = flight.await(least);
    int[] failed = flight.take(ready, outcomes::hasFailed);
    if (failed.length > 0) {
      report(failed, true);
    }
    return ready;
  }

  /** Reports the first rows to finish. */
  byte[] receive(int count) {
    if (count < 0 || count > flight.finished()) {
      ready(count);
    }
    return report(flight.take(count, row -> true), true);
  }

  private byte[] report(int[] rows, boolean named) {
    if (crew.isAborted()) {
      throw new Refusal("the session is ending");
    }
    return outcomes.tail(rows, named, this::abandon);
  }

  private void abandon(int row, Throwable error) {
    instances[row].fail(error, outcomes);
  }

  @Override
  public void close() {
    crew.close();
    List<EnvironmentSource.Scoped> environments = new ArrayList<>();
    for (Instance<?, ?> instance : instances) {
      environments.add(new EnvironmentSource.Scoped(instance.runner.environment(), instance.scope));
    }
    Optional<InstanceFailure> failure = closeAll(environments);
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  /** Closes each, even if some throw, and returns the first failure. */
  static Optional<InstanceFailure> closeAll(List<EnvironmentSource.Scoped> environments) {
    InstanceFailure first = null;
    for (int row = 0; row < environments.size(); row++) {
      try {
        environments.get(row).close();
      } catch (Throwable e) {
        first = first == null ? new InstanceFailure(List.of(row), e) : first;
      }
    }
    return Optional.ofNullable(first);
  }
}
