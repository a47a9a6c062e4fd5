package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Kind;
import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.environment.generic.ResetNeededException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Carries out the requests that concern an open batch. */
final class Requests {
  /**
   * @param seeds one for each instance of the batch, or none at all
   */
  record Reset(
      List<Optional<BigInteger>> seeds, Map<String, Object> options, Optional<int[]> rows) {
    static final Reset PLAIN = new Reset();

    Reset() {
      this(List.of(), Map.of(), Optional.empty());
    }
  }

  record Rows(int[] rows) {}

  record Mode(Autoreset mode) {}

  record Render(RenderMode mode, Optional<int[]> rows) {
    Render() {
      this(RenderMode.RGB_ARRAY, Optional.empty());
    }
  }

  record Call(String name, List<Object> arguments, Optional<int[]> rows) {
    Call() {
      this("", List.of(), Optional.empty());
    }
  }

  private final Batch batch;
  private final Limits limits;
  private final Snapshots snapshots;

  Requests(Batch batch, Limits limits) {
    this.batch = batch;
    this.limits = limits;
    this.snapshots = new Snapshots(batch, limits, this::repeat);
  }

  /**
   * Writes the columns of a reset, a step or a recv to the frame, and returns the tail.
   *
   * @param bank where a step's observations go instead; may be null
   */
  byte[] transition(Request request, ByteBuffer replyFrame, ByteBuffer bank) {
    batch.outcomes().writeTo(replyFrame);
    if (request.kind() == Kind.STEP) {
      readActions(request);
      snapshots.record(request);
      return batch.step(bank);
    } else if (request.kind() == Kind.RESET) {
      Reset reset = readReset(request);
      snapshots.record(request);
      return reset(reset);
    }
    return batch.receive(count(request));
  }

  byte[] answer(Request request) {
    switch (request.kind()) {
      case CHECK -> readActions(request);
      case SEND -> batch.send(readActions(request));
      case READY -> {
        return Output.scratch().integer(batch.ready(count(request))).toBytes();
      }
      case END -> batch.endEpisodes(limits.arguments(Rows.class, request).rows());
      case AUTORESET -> batch.setAutoreset(limits.arguments(Mode.class, request).mode());
      case RENDER -> {
        Render render = limits.arguments(Render.class, request);
        return askEach(
            render.rows().orElse(null),
            runner -> render(started(runner).environment(), render.mode()));
      }
      case STATE -> {
        return askEach(null, EnvironmentRunner::state);
      }
      case MASKS -> {
        return masks();
      }
      case CALL -> {
        byte[] results = call(request);
        snapshots.record(request);
        return results;
      }
      case SNAPSHOT -> {
        Input dropped = limits.input(request.tail());
        drop(dropped, dropped.arrayHeader());
        long id = snapshots.take();
        return Output.scratch().integer(id).toBytes();
      }
      case RESTORE -> {
        Input ids = limits.input(request.tail());
        drop(ids, ids.arrayHeader() - 1);
        snapshots.restore(ids.integer());
      }
      default -> throw new Refusal("unknown request " + request.frame().getInt(Header.CODE));
    }
    return Header.NO_TAIL;
  }

  private int count(Request request) {
    long count = limits.input(request.tail()).integer();
    return (int) Math.max(-1, Math.min(count, Integer.MAX_VALUE));
  }

  private void drop(Input ids, int count) {
    for (int i = 0; i < count; i++) {
      snapshots.drop(ids.integer());
    }
  }

  /** Carries out a recorded request again. */
  private void repeat(Request request) {
    if (request.kind() == Kind.RESET) {
      reset(readReset(request));
    } else if (request.kind() == Kind.STEP) {
      readActions(request);
      batch.step(null);
    } else {
      call(request);
    }
  }

  private int[] readActions(Request request) {
    if (request.frame().capacity() != batch.requestBytes()) {
      throw new Refusal(
          "malformed request: it has "
              + request.frame().capacity()
              + " bytes before its tail, not "
              + batch.requestBytes());
    }
    int packedParts = batch.instance(0).actions.packedParts();
    Input packed = null;
    int[] chosen = null;
    if (request.tail().length > 0 || packedParts > 0) {
      packed = limits.input(request.tail());
      packed.arrayHeader(2);
      chosen = packed.nil() ? null : packed.ints();
      packed.arrayHeader(packedParts * (chosen == null ? batch.size() : chosen.length));
    }
    if (chosen != null && request.kind() == Kind.STEP) {
      throw new Refusal("a step is for every instance; use send() for some");
    }
    int[] rows = batch.idleRows(chosen);
    batch.readActions(rows, request.frame(), packed);
    return rows;
  }

  private Reset readReset(Request request) {
    Reset reset = request.tail().length == 0 ? Reset.PLAIN : limits.arguments(Reset.class, request);
    if (!reset.seeds().isEmpty() && reset.seeds().size() != batch.size()) {
      throw new Refusal(
          "there are " + reset.seeds().size() + " seeds for " + batch.size() + " instances");
    }
    if (reset.seeds().stream().flatMap(Optional::stream).anyMatch(seed -> seed.signum() < 0)) {
      throw new Refusal("a seed must not be negative");
    }
    return reset;
  }

  private byte[] reset(Reset reset) {
    List<Optional<BigInteger>> seeds = reset.seeds();
    return batch.reset(
        reset.rows().orElse(null),
        row -> seeds.isEmpty() ? null : seeds.get(row).orElse(null),
        reset.options());
  }

  private byte[] call(Request request) {
    Call call = limits.arguments(Call.class, request);
    return askEach(
        call.rows().orElse(null),
        runner -> ExposedMethods.call(runner.environment(), call.name(), call.arguments()));
  }

  /** All masks as one array, or nil if the environment has none. */
  private byte[] masks() {
    List<boolean[]> masks = new ArrayList<>();
    visit(null, runner -> masks.add(started(runner).actionMask()));
    return new Output()
        .value(masks.contains(null) ? null : masks.toArray(new boolean[0][]))
        .toBytes();
  }

  private static Object render(RLEnvironment<?, ?> environment, RenderMode mode) {
    if (!environment.renderModes().contains(mode)) {
      throw new Refusal("the environment renders " + environment.renderModes() + ", not " + mode);
    }
    return mode == RenderMode.ANSI
        ? environment.renderText()
        : Pictures.toArray(environment.render());
  }

  private static EnvironmentRunner<?, ?> started(EnvironmentRunner<?, ?> runner) {
    if (runner.phase() == EnvironmentRunner.Phase.NEW) {
      throw new ResetNeededException("there is no episode yet; call reset()");
    }
    return runner;
  }

  /** An array with an answer from each chosen instance. */
  private byte[] askEach(int[] chosen, Function<EnvironmentRunner<?, ?>, Object> question) {
    Output out = new Output().arrayHeader(chosen == null ? batch.size() : chosen.length);
    batch.recall(batch.idleRows(chosen));
    visit(chosen, runner -> out.value(question.apply(runner)));
    return out.toBytes();
  }

  private void visit(int[] chosen, Consumer<EnvironmentRunner<?, ?>> visitor) {
    for (int row : batch.idleRows(chosen)) {
      try {
        batch.instance(row).enter();
        visitor.accept(batch.instance(row).runner);
      } catch (Refusal e) {
        throw e;
      } catch (ResetNeededException e) {
        throw InstanceFailure.resetNeeded(row, e.getMessage());
      } catch (Throwable e) {
        throw new InstanceFailure(List.of(row), e);
      }
    }
  }
}
