package eu.iv4xr.rl.policy.onnx;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.TensorInfo;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** The numbers that a recurrent graph hands from one run to the next. Other graphs have none. */
final class Memory {
  private static final String NAME = "memory";

  private final ByteBuffer present;
  private final ByteBuffer next;

  Memory(Map<String, NodeInfo> inputs) {
    NodeInfo input = inputs.get(NAME);
    long size = input == null ? 0 : ((TensorInfo) input.getInfo()).getShape()[1];
    int bytes = Math.toIntExact(size * Float.BYTES);
    present = ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
    next = ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  void bind(Map<String, OnnxTensor> inputs, Map<String, OnnxTensor> outputs) throws OrtException {
    if (present.capacity() > 0) {
      inputs.put(NAME, tensorOver(present));
      outputs.put("next_" + NAME, tensorOver(next));
    }
  }

  private static OnnxTensor tensorOver(ByteBuffer values) throws OrtException {
    long[] shape = {1, values.capacity() / Float.BYTES};
    return OnnxTensor.createTensor(
        OrtEnvironment.getEnvironment(), values, shape, OnnxJavaType.FLOAT);
  }

  void advance() {
    present.put(0, next, 0, next.capacity());
  }

  void clear() {
    present.put(0, new byte[present.capacity()]);
  }
}
