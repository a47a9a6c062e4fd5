package eu.iv4xr.rl.runtime.isolation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Knows which initialisers every open instance has run. The static methods and constructors of
 * those classes then need not look for the current instance, which would slow small ones down.
 */
final class Census {
  private final Map<InstanceScope, List<Slot>> initialisedBy = new HashMap<>();
  private final Map<Slot, Integer> counts = new HashMap<>();

  synchronized void open(InstanceScope scope) {
    initialisedBy.put(scope, new ArrayList<>());
    counts.keySet().forEach(this::announce);
  }

  synchronized void initialised(InstanceScope scope, Slot slot) {
    if (initialisedBy.containsKey(scope)) {
      initialisedBy.get(scope).add(slot);
      counts.merge(slot, 1, Integer::sum);
      announce(slot);
    }
  }

  synchronized void close(InstanceScope scope) {
    for (Slot slot : Objects.requireNonNullElse(initialisedBy.remove(scope), List.<Slot>of())) {
      counts.merge(slot, -1, Integer::sum);
    }
    counts.keySet().forEach(this::announce);
  }

  private void announce(Slot slot) {
    slot.setApart(counts.get(slot) < initialisedBy.size());
  }
}
