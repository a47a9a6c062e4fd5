package eu.iv4xr.rl.environment.testing.episodes;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.TextSpace;
import java.lang.reflect.Array;

/** The parts that hold numbers and text. */
final class Leaves {
  private Leaves() {}

  record Integral(Chooser.Whole place) implements Part {
    @Override
    public Object draw(Chooser chooser) {
      return chooser.whole(place);
    }

    @Override
    public Object fit(Object plain) {
      return place.clamp(plain instanceof Number number ? number.longValue() : 0);
    }

    @Override
    public Object decode(Object plain, boolean typed) {
      return ((Long) plain).intValue();
    }

    @Override
    public Object encode(Object value) {
      return ((Number) value).longValue();
    }
  }

  /**
   * @param single whether the environment gets it as a float
   */
  record Real(double low, double high, boolean single) implements Part {
    @Override
    public Object draw(Chooser chooser) {
      return fit(chooser.real(low, high));
    }

    @Override
    public Object fit(Object plain) {
      double largest = single ? Float.MAX_VALUE : Double.MAX_VALUE;
      double wanted = plain instanceof Number number ? number.doubleValue() : 0;
      double inside = Math.max(low, Math.min(high, Double.isNaN(wanted) ? 0 : wanted));
      double finite = Math.max(-largest, Math.min(largest, inside));
      return single ? (double) (float) finite : finite;
    }

    @Override
    public Object decode(Object plain, boolean typed) {
      return plain;
    }

    @Override
    public Object encode(Object value) {
      return fit(value);
    }
  }

  record Text(TextSpace space) implements Part {
    @Override
    public Object draw(Chooser chooser) {
      return fit(chooser.text(space));
    }

    @Override
    public Object fit(Object plain) {
      String wanted = plain instanceof String text ? text : "";
      String charset = space.charset().orElse(null);
      StringBuilder text = new StringBuilder();
      int length = 0;
      for (int at = 0; at < wanted.length() && length < space.maxLength(); ) {
        int point = wanted.codePointAt(at);
        at += Character.charCount(point);
        boolean half = Character.getType(point) == Character.SURROGATE;
        if (charset == null ? !half : charset.indexOf(point) >= 0) {
          text.appendCodePoint(point);
          length++;
        }
      }
      for (; length < space.minLength(); length++) {
        text.appendCodePoint(charset == null ? 'a' : charset.codePointAt(0));
      }
      return text.toString();
    }

    @Override
    public Object decode(Object plain, boolean typed) {
      return plain;
    }

    @Override
    public Object encode(Object value) {
      return value;
    }
  }

  /** An element of an integer or boolean array, as the number that it stands for. */
  static long whole(Object array, int index, boolean unsigned) {
    if (array instanceof boolean[] flags) {
      return flags[index] ? 1 : 0;
    }
    long value = Array.getLong(array, index);
    if (!unsigned || array instanceof long[]) {
      return value;
    }
    int bits = array instanceof byte[] ? 8 : array instanceof short[] ? 16 : 32;
    return value & ((1L << bits) - 1);
  }

  static boolean isReal(Object array) {
    return array instanceof float[] || array instanceof double[];
  }

  /** A flat array of plain numbers. */
  static Object array(DType<?> dtype, Object[] numbers) {
    Object array = dtype.newArray(numbers.length);
    for (int i = 0; i < numbers.length; i++) {
      Number number = (Number) numbers[i];
      if (array instanceof int[] ints) {
        ints[i] = number.intValue();
      } else if (array instanceof long[] longs) {
        longs[i] = number.longValue();
      } else if (array instanceof float[] floats) {
        floats[i] = number.floatValue();
      } else if (array instanceof double[] doubles) {
        doubles[i] = number.doubleValue();
      } else if (array instanceof short[] shorts) {
        shorts[i] = number.shortValue();
      } else if (array instanceof byte[] bytes) {
        bytes[i] = number.byteValue();
      } else {
        ((boolean[]) array)[i] = number.longValue() != 0;
      }
    }
    return array;
  }
}
