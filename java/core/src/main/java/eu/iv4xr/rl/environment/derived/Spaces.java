package eu.iv4xr.rl.environment.derived;

import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.reflect.Reflection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Spaces that follow from Java types: records, enums and sealed interfaces, with {@link Range} and
 * {@link Size} on their components. Each is derived once for a class, and then shared.
 */
public final class Spaces {
  private static final PerClass STRUCTURED = new PerClass(Structure::space);
  private static final PerClass OBSERVATIONS =
      new PerClass(form -> vector(form, FloatVector.of(form)));
  private static final PerClass ACTIONS = new PerClass(Spaces::actions);
  private static final PerClass VALUES = new PerClass(form -> List.copyOf(FiniteValues.of(form)));
  private static final PerClass DISCRETE = new PerClass(form -> numbered(form.type()));

  private Spaces() {}

  /**
   * The space that keeps a type's structure: a record is a dict, and a sealed interface a one-of.
   *
   * @throws IllegalArgumentException naming the component from which no space follows
   */
  public static <T> RLSpace<T> of(Class<T> type) {
    return STRUCTURED.as(type);
  }

  /** One float32 vector: numbers as they are, booleans as 0 or 1, enums and choices one-hot. */
  public static <T> RLSpace<T> flatObservation(Class<T> type) {
    return OBSERVATIONS.as(type);
  }

  /**
   * The action space that common trainers accept. A finite type is discrete, or multi-discrete if
   * it is a record of several parts. Any other is a bounded float32 vector, laid out as by {@link
   * #flatObservation}, in which integers are rounded and the largest of a choice's slots wins.
   */
  public static <T> RLSpace<T> flatAction(Class<T> type) {
    return ACTIONS.as(type);
  }

  /** One discrete space in which i stands for element i of {@link #values}. */
  public static <T> RLSpace<T> discrete(Class<T> type) {
    return DISCRETE.as(type);
  }

  /**
   * Every value of a finite type. Options keep their order; a record's last part changes fastest.
   */
  public static <T> List<T> values(Class<T> type) {
    return VALUES.as(type);
  }

  /** An action mask for the space that {@link #discrete} gives. */
  public static <T> boolean[] mask(Class<T> type, Predicate<? super T> allowed) {
    List<T> values = values(type);
    boolean[] mask = new boolean[values.size()];
    for (int i = 0; i < mask.length; i++) {
      mask[i] = allowed.test(values.get(i));
    }
    return mask;
  }

  private static <T> RLSpace<T> numbered(Class<T> type) {
    List<T> values = values(type);
    return new MappedSpace<>(
        RLSpace.discrete(values.size()), values::get, FiniteValues.indices(values), byKey(type));
  }

  private static RLSpace<?> actions(Form form) {
    if (!FiniteValues.isFinite(form)) {
      Slots slots = FloatVector.of(form);
      if (slots.bounds().stream().anyMatch(each -> Double.isInfinite(each.high() - each.low()))) {
        throw new IllegalArgumentException(
            form.type().getSimpleName()
                + " has an unbounded number. Give each number of an action a @Range with min and max");
      }
      return vector(form, slots);
    }
    if (!hasSeveralParts(form)) {
      return discrete(form.type());
    }
    Slots codes = Slots.of(form, FiniteValues::slot);
    return mapped(RLSpace.multiDiscrete(codes.counts()), codes, form.type());
  }

  private static boolean hasSeveralParts(Form form) {
    return form instanceof Form.Elements
        || (form instanceof Form.Product product
            && (product.parts().size() > 1 || hasSeveralParts(product.parts().get(0))));
  }

  private static RLSpace<?> vector(Form form, Slots slots) {
    return mapped(FloatVector.box(slots), slots, form.type());
  }

  private static <B, T> RLSpace<T> mapped(RLSpace<B> base, Slots slots, Class<T> type) {
    return new MappedSpace<>(
        base,
        Reflection.compile(slots.decoder()),
        Reflection.compile(slots.encoder()),
        byKey(type));
  }

  /**
   * An index into a flat array means little to an author, so the structured space names the key.
   */
  private static <T> Function<T, Optional<String>> byKey(Class<T> type) {
    return value -> of(type).whyOutside(value, false);
  }

  private static final class PerClass extends ClassValue<Object> {
    private final Function<Form, Object> derive;

    PerClass(Function<Form, Object> derive) {
      this.derive = derive;
    }

    @Override
    protected Object computeValue(Class<?> type) {
      return derive.apply(FormReader.read(type));
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <R> R as(Class<?> type) {
      return (R) get(type);
    }
  }
}
