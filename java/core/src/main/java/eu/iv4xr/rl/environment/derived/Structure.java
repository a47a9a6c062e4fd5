package eu.iv4xr.rl.environment.derived;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.DictSpace;
import eu.iv4xr.rl.environment.generic.DiscreteSpace;
import eu.iv4xr.rl.environment.generic.Field;
import eu.iv4xr.rl.environment.generic.MultiBinarySpace;
import eu.iv4xr.rl.environment.generic.MultiDiscreteSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.Shape;
import eu.iv4xr.rl.environment.reflect.RecordType;
import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A form as a space that keeps its structure: records are dicts, and sealed interfaces choices.
 *
 * @param base the space that Python sees
 * @param encode from a value of the form to one of {@code base}; null if they are the same
 * @param decode the reverse
 */
record Structure(RLSpace<?> base, MethodHandle encode, MethodHandle decode) {
  @SuppressWarnings("unchecked")
  static RLSpace<Object> space(Form form) {
    Structure structure = of(form);
    RLSpace<Object> base = (RLSpace<Object>) structure.base;
    return structure.encode == null
        ? base
        : base.map(Reflection.compile(structure.decode), Reflection.compile(structure.encode));
  }

  static DType<?> dtype(Form.Scalar scalar) {
    return scalar.unsigned()
        ? DType.UINT8
        : Stream.of(DType.INT8, DType.INT16, DType.INT32, DType.INT64, DType.FLOAT32, DType.FLOAT64)
            .filter(dtype -> dtype.arrayType().getComponentType() == scalar.primitive())
            .findFirst()
            .orElseThrow();
  }

  private Structure(RLSpace<?> space) {
    this(space, null, null);
  }

  private static Structure of(Form form) {
    if (form instanceof Form.Scalar scalar) {
      return scalar(scalar);
    } else if (form instanceof Form.Constants constants) {
      return new Structure(
          RLSpace.discrete(constants.values().size()),
          Conversions.index(constants),
          Conversions.lookUp(constants.values(), form.type()));
    } else if (form instanceof Form.Text text) {
      return new Structure(RLSpace.text(text.maxLength()));
    } else if (form instanceof Form.Items items) {
      return new Structure(RLSpace.sequence(space(items.element())));
    } else if (form instanceof Form.Elements elements) {
      return array(elements);
    } else if (form instanceof Form.Product product) {
      return product(product);
    }
    return alternatives((Form.Alternatives) form);
  }

  private static Structure scalar(Form.Scalar scalar) {
    if (scalar.countable() && scalar.primitive() != long.class) {
      return new Structure(
          counted(scalar),
          Conversions.widen(scalar, int.class),
          Conversions.narrow(scalar, int.class));
    } else if (scalar.countable()) {
      return new Structure(
          counted(scalar),
          Conversions.cast(Conversions.step("saturate"), int.class, scalar.type()),
          Conversions.narrow(scalar, int.class));
    }
    Class<?> array = scalar.primitive().arrayType();
    return new Structure(
        RLSpace.box(dtype(scalar), scalar.min(), scalar.max(), 1),
        Conversions.cast(MethodHandles.identity(array).asCollector(array, 1), array, scalar.type()),
        Conversions.cast(
            MethodHandles.insertArguments(MethodHandles.arrayElementGetter(array), 1, 0),
            scalar.type(),
            array));
  }

  private static DiscreteSpace counted(Form.Scalar scalar) {
    return RLSpace.discrete((int) (scalar.max() - scalar.min()) + 1, (int) scalar.min());
  }

  private static Structure array(Form.Elements array) {
    List<Integer> dimensions = new ArrayList<>();
    Form leaf = array;
    while (leaf instanceof Form.Elements level) {
      dimensions.addAll(level.shape().dimensions());
      leaf = level.element();
    }
    Shape shape = new Shape(dimensions);
    if (leaf instanceof Form.Scalar scalar) {
      int[] sizes = dimensions.stream().mapToInt(size -> size).toArray();
      return packed(
          array, RLSpace.box(dtype(scalar), scalar.min(), scalar.max(), sizes), scalar.primitive());
    } else if (leaf.type() == boolean.class) {
      return packed(array, new MultiBinarySpace(shape), boolean.class);
    } else if (leaf instanceof Form.Constants) {
      Slots codes = Slots.of(array, FiniteValues::slot);
      return new Structure(
          new MultiDiscreteSpace(codes.counts(), new int[shape.size()], shape),
          codes.encoder(),
          codes.decoder());
    }
    Class<?> type = array.type();
    return new Structure(
        RLSpace.tuple(Collections.nCopies(array.shape().size(), space(array.element()))),
        Conversions.function(items -> Arrays.asList((Object[]) items), type, List.class),
        Conversions.function(
            items ->
                ((List<?>) items).toArray((Object[]) Array.newInstance(type.getComponentType(), 0)),
            List.class,
            type));
  }

  /** Nested or boxed arrays are copied into one array of primitives. */
  private static Structure packed(Form.Elements array, RLSpace<?> space, Class<?> primitive) {
    Class<?> carrier = primitive.arrayType();
    if (array.type() == carrier) {
      return new Structure(space);
    }
    Slots slots =
        Slots.of(
            array,
            leaf ->
                Slots.single(
                    carrier,
                    0,
                    0,
                    Conversions.cast(MethodHandles.identity(primitive), primitive, leaf.type()),
                    Conversions.cast(MethodHandles.identity(primitive), leaf.type(), primitive)));
    return new Structure(space, slots.encoder(), slots.decoder());
  }

  /**
   * Each part's conversion is fused with its getter and with the constructor: one call, no boxing.
   */
  @SuppressWarnings("unchecked")
  private static Structure product(Form.Product product) {
    RecordType record = product.record();
    List<Field<Object, ?>> fields = new ArrayList<>();
    MethodHandle create = record.canonicalConstructor().asFixedArity();
    for (int i = 0; i < product.parts().size(); i++) {
      Structure part = of(product.parts().get(i));
      MethodHandle getter = record.getter(i);
      if (part.encode != null) {
        getter = MethodHandles.filterReturnValue(getter, keepingNull(part.encode));
        create = MethodHandles.filterArguments(create, i, part.decode);
      }
      fields.add(
          new Field<>(
              record.components().get(i).getName(),
              Reflection.compile(getter),
              (RLSpace<Object>) part.base));
    }
    return new Structure(
        new DictSpace<>(
            fields, Reflection.compile(create.asSpreader(Object[].class, fields.size()))));
  }

  /** A null part reaches its space, which then names the key. */
  private static MethodHandle keepingNull(MethodHandle encode) {
    Class<?> type = encode.type().parameterType(0);
    if (type.isPrimitive()) {
      return encode;
    }
    MethodType boxed = MethodType.methodType(Object.class, type);
    return MethodHandles.guardWithTest(
        Conversions.cast(Conversions.step("isNull"), boolean.class, type),
        MethodHandles.empty(boxed),
        encode.asType(boxed));
  }

  private static Structure alternatives(Form.Alternatives choice) {
    Class<?>[] types = choice.options().stream().map(Form::type).toArray(Class<?>[]::new);
    Function<Object, Object> tag =
        value -> {
          int index = 0;
          while (!types[index].isInstance(value)) {
            index++;
          }
          return new Choice<>(index, value);
        };
    return new Structure(
        RLSpace.oneOf(choice.options().stream().map(Structure::space).toList()),
        Conversions.function(tag, choice.type(), Choice.class),
        Conversions.function(tagged -> ((Choice<?>) tagged).value(), Choice.class, choice.type()));
  }
}
