package eu.iv4xr.rl.environment.derived;

import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.Shape;
import eu.iv4xr.rl.environment.reflect.RecordType;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a {@link Form} from a type, and says which component is at fault where there is none. */
final class FormReader {
  private static final Set<Class<?>> NUMBERS =
      Set.of(byte.class, short.class, int.class, long.class, float.class, double.class);

  private final String place;
  private final Range range;
  private final List<Class<?>> enclosing;

  private FormReader(String place, Range range, List<Class<?>> enclosing) {
    this.place = place;
    this.range = range;
    this.enclosing = enclosing;
  }

  static Form read(Class<?> type) {
    return new FormReader(type.getSimpleName(), null, List.of()).read(type, List.of());
  }

  private Form read(Type declared, List<Integer> sizes) {
    if (declared instanceof ParameterizedType list && list.getRawType() == List.class) {
      return new Form.Items(List.class, read(list.getActualTypeArguments()[0], sizes));
    }
    if (!(declared instanceof Class<?> type)) {
      throw unsupported(declared);
    }
    if (type.isArray()) {
      return array(type, sizes);
    }
    Class<?> primitive = MethodType.methodType(type).unwrap().returnType();
    if (range != null && !NUMBERS.contains(primitive)) {
      throw refusal("has a @Range, which only numbers take");
    } else if (type == String.class) {
      if (sizes.size() != 1) {
        throw refusal("needs @Size(n), the greatest length of its text");
      }
      return new Form.Text(type, sizes.get(0));
    } else if (!sizes.isEmpty()) {
      throw refusal("has a @Size, which only arrays and strings take");
    } else if (NUMBERS.contains(primitive)) {
      return scalar(type);
    } else if (primitive == boolean.class) {
      return new Form.Constants(type, List.of(false, true));
    } else if (type.isEnum()) {
      return new Form.Constants(type, List.of(type.getEnumConstants()));
    } else if (enclosing.contains(type)) {
      throw refusal("contains " + type.getSimpleName() + " again, and no space is recursive");
    } else if (type.isRecord()) {
      return product(type);
    } else if (type.isSealed() && Modifier.isAbstract(type.getModifiers())) {
      return new Form.Alternatives(
          type,
          Stream.of(type.getPermittedSubclasses())
              .map(option -> inside(type, option.getSimpleName(), null).read(option, List.of()))
              .toList());
    }
    throw unsupported(type);
  }

  private Form array(Class<?> type, List<Integer> sizes) {
    if (sizes.isEmpty() || Collections.min(sizes) < 1) {
      throw refusal(
          "needs @Size with a positive length for each dimension, such as @Size(3) or @Size({8, 8})");
    }
    Class<?> element = type.getComponentType();
    int used = element.isArray() || element == String.class ? 1 : sizes.size();
    return new Form.Elements(
        type, new Shape(sizes.subList(0, used)), read(element, sizes.subList(used, sizes.size())));
  }

  private Form scalar(Class<?> type) {
    if (range == null) {
      return new Form.Scalar(type, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }
    Form.Scalar scalar = new Form.Scalar(type, range.min(), range.max());
    try {
      RLSpace.box(Structure.dtype(scalar), range.min(), range.max());
    } catch (IllegalArgumentException e) {
      throw refusal("has a @Range that does not fit it: " + e.getMessage());
    }
    return scalar;
  }

  private Form product(Class<?> type) {
    List<Form> parts = new ArrayList<>();
    for (RecordComponent component : RecordType.of(type).components()) {
      Size size = component.getAnnotation(Size.class);
      parts.add(
          inside(type, component.getName(), component.getAnnotation(Range.class))
              .read(
                  component.getGenericType(),
                  size == null ? List.of() : IntStream.of(size.value()).boxed().toList()));
    }
    return parts.isEmpty()
        ? new Form.Constants(type, List.of(RecordType.of(type).create(new Object[0])))
        : new Form.Product(type, parts);
  }

  private FormReader inside(Class<?> type, String name, Range bounds) {
    return new FormReader(
        place + "." + name,
        bounds,
        Stream.<Class<?>>concat(enclosing.stream(), Stream.of(type)).toList());
  }

  private IllegalArgumentException unsupported(Type type) {
    return refusal(
        "has type "
            + type.getTypeName()
            + ", from which no space follows. Use a number, boolean, enum, String, array, List, record or sealed interface");
  }

  private IllegalArgumentException refusal(String fault) {
    return new IllegalArgumentException(place + " " + fault);
  }
}
