package eu.iv4xr.rl.environment.generic;

import eu.iv4xr.rl.environment.reflect.RecordType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Builds a record from the parts of a dict or a tuple.
 *
 * @param positions for each part, the index of its component
 * @param inOrder whether part i is component i throughout
 */
record RecordAssembler<R>(RecordType type, List<Integer> positions, boolean inOrder)
    implements Function<Object[], R> {

  static <R> RecordAssembler<R> of(Class<R> type, List<Field<R, ?>> fields) {
    RecordType recordType = RecordType.of(type);
    List<Integer> positions = new ArrayList<>();
    for (Field<R, ?> field : fields) {
      positions.add(recordType.indexOf(field.name()));
    }
    int size = recordType.components().size();
    if (positions.contains(-1)
        || positions.size() != size
        || Set.copyOf(positions).size() != size) {
      throw new IllegalArgumentException(
          "%s needs one field for each of %s, but the fields are %s"
              .formatted(
                  type.getSimpleName(),
                  recordType.components().stream().map(RecordComponent::getName).toList(),
                  fields.stream().map(Field::name).toList()));
    }
    return new RecordAssembler<>(
        recordType, List.copyOf(positions), positions.equals(positions.stream().sorted().toList()));
  }

  @Override
  @SuppressWarnings("unchecked")
  public R apply(Object[] parts) {
    Object[] components = inOrder ? parts : new Object[parts.length];
    for (int i = 0; !inOrder && i < parts.length; i++) {
      components[positions.get(i)] = parts[i];
    }
    return (R) type.creator().apply(components);
  }
}
