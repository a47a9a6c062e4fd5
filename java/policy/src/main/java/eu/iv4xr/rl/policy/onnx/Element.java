package eu.iv4xr.rl.policy.onnx;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.platform.Fp16Conversions;
import java.nio.ByteBuffer;
import java.util.Locale;

/** A NumPy dtype and its tensors' type. Java's ONNX Runtime has no unsigned type but uint8. */
enum Element {
  BOOL(OnnxJavaType.BOOL),
  INT8(OnnxJavaType.INT8),
  INT16(OnnxJavaType.INT16),
  INT32(OnnxJavaType.INT32),
  INT64(OnnxJavaType.INT64),
  UINT8(OnnxJavaType.UINT8),
  UINT16(OnnxJavaType.INT16),
  UINT32(OnnxJavaType.INT32),
  UINT64(OnnxJavaType.INT64),
  FLOAT16(OnnxJavaType.FLOAT16),
  FLOAT32(OnnxJavaType.FLOAT),
  FLOAT64(OnnxJavaType.DOUBLE);

  final OnnxJavaType tensorType;

  Element(OnnxJavaType tensorType) {
    this.tensorType = tensorType;
  }

  static Element named(String dtype) {
    return valueOf(dtype.toUpperCase(Locale.ROOT));
  }

  boolean floating() {
    return compareTo(FLOAT16) >= 0;
  }

  double get(ByteBuffer bytes, int index) {
    int at = index * tensorType.size;
    return switch (this) {
      case BOOL, INT8 -> bytes.get(at);
      case INT16 -> bytes.getShort(at);
      case INT32 -> bytes.getInt(at);
      case INT64 -> (double) bytes.getLong(at);
      case UINT8 -> Byte.toUnsignedInt(bytes.get(at));
      case UINT16 -> Short.toUnsignedInt(bytes.getShort(at));
      case UINT32 -> (double) Integer.toUnsignedLong(bytes.getInt(at));
      case UINT64 -> Double.parseDouble(Long.toUnsignedString(bytes.getLong(at)));
      case FLOAT16 -> Fp16Conversions.fp16ToFloat(bytes.getShort(at));
      case FLOAT32 -> bytes.getFloat(at);
      case FLOAT64 -> bytes.getDouble(at);
    };
  }

  String format(double value) {
    if (!floating()) {
      return String.format(Locale.ROOT, "%.0f", value);
    }
    return this == FLOAT64 ? String.valueOf(value) : String.valueOf((float) value);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
