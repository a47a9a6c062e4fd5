package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.reflect.Binding;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** The limits of one server, and how much of the shared ones is in use. */
final class Limits {
  private final Map<Limit, Integer> overrides;
  private final Map<Limit, Semaphore> shared;

  Limits(Map<Limit, Integer> overrides) {
    this.overrides = Map.copyOf(overrides);
    shared =
        Map.of(
            Limit.INSTANCES,
            new Semaphore(of(Limit.INSTANCES)),
            Limit.SNAPSHOT_BYTES,
            new Semaphore(of(Limit.SNAPSHOT_BYTES)));
  }

  int of(Limit limit) {
    return overrides.getOrDefault(limit, limit.standard);
  }

  void require(Limit limit, long wanted) {
    if (wanted > of(limit)) {
      throw refusal(limit);
    }
  }

  void reserve(Limit limit, int amount) {
    if (!shared.get(limit).tryAcquire(amount)) {
      throw refusal(limit);
    }
  }

  void release(Limit limit, int amount) {
    shared.get(limit).release(amount);
  }

  Input input(byte[] tail) {
    return new Input(tail, of(Limit.NESTING), of(Limit.VALUES));
  }

  /** Reads a request's arguments, a map, as a record. */
  <R extends Record> R arguments(Class<R> type, Request request) {
    Object values = request.tail().length == 0 ? Map.of() : input(request.tail()).value();
    try {
      return type.cast(Binding.convert(type, values));
    } catch (IllegalArgumentException e) {
      throw new Refusal("malformed " + request.kind() + " request: " + e.getMessage());
    }
  }

  private Refusal refusal(Limit limit) {
    return new Refusal(
        "the server allows at most %d %s; its option --%s raises that"
            .formatted(of(limit), limit.meaning, limit.option()));
  }
}
