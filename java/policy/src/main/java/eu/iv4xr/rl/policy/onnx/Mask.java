package eu.iv4xr.rl.policy.onnx;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.TensorInfo;
import java.nio.ByteBuffer;
import java.util.Map;

/** The graph's mask input. It has no flags where the actions are not discrete. */
final class Mask {
  private static final String NAME = "action_mask";

  private final boolean required;
  private final ByteBuffer flags;

  Mask(Map<String, NodeInfo> inputs, boolean required) {
    NodeInfo input = inputs.get(NAME);
    long size = input == null ? 0 : ((TensorInfo) input.getInfo()).getShape()[1];
    this.flags = ByteBuffer.allocateDirect(Math.toIntExact(size));
    this.required = required;
  }

  void bind(Map<String, OnnxTensor> tensors) throws OrtException {
    if (flags.capacity() > 0) {
      long[] shape = {1, flags.capacity()};
      tensors.put(
          NAME,
          OnnxTensor.createTensor(
              OrtEnvironment.getEnvironment(), flags, shape, OnnxJavaType.BOOL));
    }
  }

  /** Null allows every action. */
  void set(boolean[] mask) {
    if (mask == null && required) {
      throw new IllegalArgumentException(
          "this policy was trained with masks; call act(observation, environment.actionMask())");
    }
    if (mask != null && mask.length != flags.capacity()) {
      throw new IllegalArgumentException(
          "the mask has %d flags, but the action space needs %d"
              .formatted(mask.length, flags.capacity()));
    }
    for (int i = 0; i < flags.capacity(); i++) {
      flags.put(i, (byte) (mask == null || mask[i] ? 1 : 0));
    }
  }
}
