package eu.iv4xr.rl.environment.generic;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Named parts, in a fixed order. */
public record DictSpace<T>(List<Field<T, ?>> fields, Function<Object[], T> assembler)
    implements ProductSpace<T> {
  public DictSpace {
    fields = List.copyOf(fields);
    Set<String> keys = new HashSet<>();
    for (Field<T, ?> field : fields) {
      if (!keys.add(field.name())) {
        throw new IllegalArgumentException("the key '" + field.name() + "' is declared twice");
      }
    }
  }

  static <V> DictSpace<Map<String, V>> ofMap(Map<String, ? extends RLSpace<? extends V>> spaces) {
    List<String> keys = new ArrayList<>(spaces.keySet());
    // Map.of iterates in another order in each JVM, and a trained model depends on the order.
    if (spaces.getClass() == Map.of().getClass()) {
      Collections.sort(keys);
    }
    List<Field<Map<String, V>, ?>> fields = new ArrayList<>();
    for (String key : keys) {
      fields.add(new Field<>(key, new Lookup<V>(key), Parts.<V>widen(spaces.get(key))));
    }
    return new DictSpace<>(fields, new MapAssembler<>(keys));
  }

  // Records, not lambdas, so that equal spaces compare equal.
  private record Lookup<V>(String key) implements Function<Map<String, V>, V> {
    @Override
    public V apply(Map<String, V> map) {
      return map.get(key);
    }
  }

  private record MapAssembler<V>(List<String> keys) implements Function<Object[], Map<String, V>> {
    @Override
    @SuppressWarnings("unchecked")
    public Map<String, V> apply(Object[] parts) {
      Map<String, V> map = new LinkedHashMap<>();
      for (int i = 0; i < parts.length; i++) {
        map.put(keys.get(i), (V) parts[i]);
      }
      return map;
    }
  }
}
