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
  private final Semaphore instances;

  Limits(Map<Limit, Integer> overrides) {
    this.overrides = Map.copyOf(overrides);
    this.instances = new Semaphore(of(Limit.INSTANCES));
  }

  int of(Limit limit) {
    return overrides.getOrDefault(limit, limit.standard);
  }

  void require(Limit limit, long wanted) {
    if (wanted > of(limit)) {
      throw refusal(limit);
    }
  }

  void reserveInstances(int count) {
    if (!instances.tryAcquire(count)) {
      throw refusal(Limit.INSTANCES);
    }
  }

  void releaseInstances(int count) {
    instances.release(count);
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
