package eu.iv4xr.rl.environment.generic;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Parts known by their position. */
public record TupleSpace<T>(List<Field<T, ?>> fields, Function<Object[], T> assembler)
    implements ProductSpace<T> {
  public TupleSpace {
    fields = List.copyOf(fields);
  }

  @SuppressWarnings("unchecked")
  static <V> TupleSpace<List<V>> ofList(List<? extends RLSpace<? extends V>> spaces) {
    List<Field<List<V>, ?>> fields = new ArrayList<>();
    for (int i = 0; i < spaces.size(); i++) {
      fields.add(new Field<>(String.valueOf(i), new At<V>(i), Parts.<V>widen(spaces.get(i))));
    }
    return new TupleSpace<>(fields, parts -> (List<V>) Arrays.asList(parts));
  }

  // A record, not a lambda, so that equal spaces compare equal.
  private record At<V>(int index) implements Function<List<V>, V> {
    @Override
    public V apply(List<V> list) {
      return list.get(index);
    }
  }
}
