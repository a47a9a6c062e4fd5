package eu.iv4xr.rl.environment.generic;

import java.util.List;
import java.util.Optional;

/** Checks of the parts of a composite value, which say in which part the fault lies. */
final class Parts {
  private Parts() {}

  /** A map or list of mixed parts can hold a wrong type; {@link #whyOutside} reports it. */
  @SuppressWarnings("unchecked")
  static <V> RLSpace<V> widen(RLSpace<?> space) {
    return (RLSpace<V>) space;
  }

  static Optional<String> whyOutside(
      String kind, Object label, RLSpace<?> space, Object part, boolean nanAllowed) {
    Optional<String> fault;
    if (part != null
        && space instanceof BoxSpace<?> box
        && !box.dtype().arrayType().isInstance(part)) {
      fault = wrongType(part);
    } else {
      try {
        fault = Parts.widen(space).whyOutside(part, nanAllowed);
      } catch (ClassCastException e) {
        fault = wrongType(part);
      }
    }
    if (fault.isEmpty()) {
      return fault;
    }
    String name = label instanceof String ? "'" + label + "'" : label.toString();
    return Optional.of(kind + " " + name + ": " + fault.get());
  }

  static Optional<String> whyAnyOutside(
      String kind, RLSpace<?> space, List<?> parts, boolean nanAllowed) {
    int index = 0;
    for (Object part : parts) {
      Optional<String> fault = whyOutside(kind, index++, space, part, nanAllowed);
      if (fault.isPresent()) {
        return fault;
      }
    }
    return Optional.empty();
  }

  private static Optional<String> wrongType(Object part) {
    return Optional.of("a " + part.getClass().getSimpleName() + " is the wrong type for its space");
  }
}
