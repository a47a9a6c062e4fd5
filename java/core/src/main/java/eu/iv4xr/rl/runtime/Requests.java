package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Kind;
import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

    boolean isSeeded() {
      return !seeds.isEmpty() && seeds.get(0).isPresent();
    }
  }

  record Rows(int[] rows) {}

  record Mode(Autoreset mode) {}

  private final Batch batch;
  private final Limits limits;
  private final Questions questions;
  private final History history;
  private final Snapshots snapshots;

  Requests(Batch batch, Limits limits) {
    this.batch = batch;
    this.limits = limits;
    this.questions = new Questions(batch, limits);
    this.history = new History(batch);
    this.snapshots = new Snapshots(batch, history, limits, this::repeat);
  }

  void close() {
    snapshots.dropAll();
  }

  /** Writes the columns of a reset, a step or a recv to the frame, and returns the tail. */
  byte[] transition(Request request, ByteBuffer replyFrame) {
    batch.outcomes().writeTo(replyFrame);
    if (request.kind() == Kind.STEP) {
      readActions(request);
      history.recordStep(request);
      return batch.step();
    } else if (request.kind() == Kind.RESET) {
      Reset reset = readReset(request);
      history.recordReset(request, reset.isSeeded(), !reset.options().isEmpty());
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
        return questions.render(request);
      }
      case STATE -> {
        return questions.state();
      }
      case MASKS -> {
        return questions.masks();
      }
      case CALL -> {
        Questions.Call call = limits.arguments(Questions.Call.class, request);
        history.recordCall(request, call.name());
        return questions.call(call);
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
      batch.step();
    } else {
      questions.call(limits.arguments(Questions.Call.class, request));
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
}
