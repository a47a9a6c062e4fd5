package eu.iv4xr.rl.environment.derived;

import eu.iv4xr.rl.environment.generic.BoxSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A form as one float32 vector: numbers as they are, booleans as 0 or 1, and choices one-hot. */
final class FloatVector {
  private static final Slots.Bounds FLAG = new Slots.Bounds(0, 1);

  private FloatVector() {}

  static Slots of(Form form) {
    return Slots.of(form, FloatVector::leaf);
  }

  static BoxSpace<float[]> box(Slots slots) {
    float[] low = new float[slots.bounds().size()];
    float[] high = new float[low.length];
    for (int i = 0; i < low.length; i++) {
      low[i] = (float) slots.bounds().get(i).low();
      high[i] = (float) slots.bounds().get(i).high();
    }
    return RLSpace.box(low, high);
  }

  private static Slots leaf(Form form) {
    if (form instanceof Form.Scalar scalar) {
      MethodHandle clamp = Conversions.step("clamp", scalar.min(), scalar.max(), scalar.whole());
      return Slots.single(
          float[].class,
          scalar.min(),
          scalar.max(),
          Conversions.widen(scalar, float.class),
          MethodHandles.filterReturnValue(clamp, Conversions.narrow(scalar, double.class)));
    } else if (form instanceof Form.Constants constants) {
      return constants(constants);
    } else if (form instanceof Form.Alternatives choice) {
      return alternatives(choice);
    }
    throw new IllegalArgumentException(
        "a "
            + form.type().getSimpleName()
            + " has no fixed size, so it has no flat form. Use an array with @Size, or Spaces.of");
  }

  private static Slots constants(Form.Constants constants) {
    Class<?> type = constants.type();
    MethodHandle index = Conversions.index(constants);
    if (constants.values().get(0) instanceof Boolean) {
      return Slots.single(
          float[].class,
          0,
          1,
          Conversions.cast(index, float.class, type),
          Conversions.cast(Conversions.step("isSet"), type, float.class));
    }
    int count = constants.values().size();
    MethodHandle read =
        MethodHandles.filterReturnValue(
            Conversions.step("largest", count), Conversions.lookUp(constants.values(), type));
    MethodHandle write = MethodHandles.filterArguments(Conversions.step("oneHot"), 0, index);
    // A record with no components says nothing, so it takes no room.
    return type.isEnum()
        ? new Slots(Collections.nCopies(count, FLAG), write, read)
        : new Slots(List.of(), MethodHandles.empty(write.type()), read);
  }

  /** Which option it is, one-hot; then every option's slots, zero for all but that one. */
  private static Slots alternatives(Form.Alternatives choice) {
    Class<?> type = choice.type();
    int count = choice.options().size();
    List<Slots.Bounds> bounds = new ArrayList<>(Collections.nCopies(count, FLAG));
    MethodHandle write = null;
    MethodHandle read = null;
    for (int i = 0; i < count; i++) {
      Form form = choice.options().get(i);
      Slots option = of(form).shifted(bounds.size());
      option
          .bounds()
          .forEach(
              each ->
                  bounds.add(new Slots.Bounds(Math.min(each.low(), 0), Math.max(each.high(), 0))));
      MethodHandle writeThis =
          Conversions.cast(
              MethodHandles.foldArguments(option.write(), 1, Conversions.step("oneHot", i)),
              void.class,
              type,
              float[].class,
              int.class);
      MethodHandle readThis = Conversions.cast(option.read(), type, float[].class, int.class);
      MethodHandle isThis =
          Conversions.cast(Conversions.step("isInstance", form.type()), boolean.class, type);
      write =
          i == 0
              ? MethodHandles.foldArguments(
                  writeThis, Conversions.cast(Conversions.step("only"), void.class, type))
              : MethodHandles.guardWithTest(isThis, writeThis, write);
      read =
          i == 0
              ? readThis
              : MethodHandles.guardWithTest(
                  Conversions.step("isLargest", count, i), readThis, read);
    }
    return new Slots(bounds, write, read);
  }
}
