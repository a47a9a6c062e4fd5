package eu.iv4xr.rl.connector.encoding;

/** IEEE half precision, which the JDK converts only from Java 20. */
final class Float16 {
  private static final int INFINITY = 0x7c00;
  private static final int NAN = 0x7e00;
  private static final int MIN_EXPONENT = -14;
  private static final int FRACTION_BITS = 10;

  private Float16() {}

  /** Rounds to the nearest half, ties to even. */
  static short fromFloat(float value) {
    int sign = (Float.floatToRawIntBits(value) >>> 16) & 0x8000;
    if (!Float.isFinite(value)) {
      return (short) (sign | (Float.isNaN(value) ? NAN : INFINITY));
    }
    int exponent = Math.max(Math.getExponent(value), MIN_EXPONENT);
    int significand =
        (int) Math.rint(Math.scalb((double) Math.abs(value), FRACTION_BITS - exponent));
    // The significand's leading one, or a carry out of it, adds itself to the exponent field.
    return (short)
        (sign | Math.min(((exponent - MIN_EXPONENT) << FRACTION_BITS) + significand, INFINITY));
  }

  static float toFloat(short half) {
    int bits = half & 0x7fff;
    int scale = Math.max((bits >> FRACTION_BITS) - 1, 0);
    float magnitude =
        bits >= INFINITY
            ? (bits == INFINITY ? Float.POSITIVE_INFINITY : Float.NaN)
            : Math.scalb(
                (float) (bits - (scale << FRACTION_BITS)), scale + MIN_EXPONENT - FRACTION_BITS);
    return half < 0 ? -magnitude : magnitude;
  }
}
