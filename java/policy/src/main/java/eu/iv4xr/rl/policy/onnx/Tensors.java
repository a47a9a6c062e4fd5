package eu.iv4xr.rl.policy.onnx;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The columns of one value, as a {@code Layout} places them, with a tensor over each. They share
 * their memory, so a run neither copies nor allocates them.
 */
final class Tensors {
  private static final int ALIGNMENT = 8;

  private record Column(String path, Part part, ByteBuffer values) {}

  final ByteBuffer frame;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> tensorOrder;

  Tensors(Metadata.Match space, long frameBytes) {
    frame = ByteBuffer.allocateDirect(Math.toIntExact(frameBytes)).order(ByteOrder.LITTLE_ENDIAN);
    tensorOrder = space.tensorOrder();
    int end = 0;
    for (Map.Entry<String, Part> entry : space.parts().entrySet()) {
      int offset = (end + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
      int bytes = entry.getValue().bytes();
      ByteBuffer values = frame.slice(offset, bytes).order(ByteOrder.LITTLE_ENDIAN);
      columns.add(new Column(entry.getKey(), entry.getValue(), values));
      end = offset + bytes;
    }
  }

  /** Adds a tensor for each column under the graph's next names. The caller closes them. */
  void bind(Iterator<String> names, Map<String, OnnxTensor> tensors) throws OrtException {
    Map<String, String> nameOfPath = new HashMap<>();
    for (String path : tensorOrder) {
      if (!names.hasNext()) {
        throw new IllegalArgumentException("its graph has no tensor for " + path);
      }
      nameOfPath.put(path, names.next());
    }
    for (Column column : columns) {
      IntStream dimensions = column.part.shape().dimensions().stream().mapToInt(size -> size);
      long[] batchOfOne = IntStream.concat(IntStream.of(1), dimensions).asLongStream().toArray();
      tensors.put(
          nameOfPath.get(column.path),
          OnnxTensor.createTensor(
              OrtEnvironment.getEnvironment(),
              column.values,
              batchOfOne,
              column.part.element().tensorType));
    }
  }

  void requireMeaningful() {
    for (Column column : columns) {
      Optional<String> fault = column.part.faultIn(column.values);
      if (fault.isPresent()) {
        throw new IllegalArgumentException(column.path + fault.get());
      }
    }
  }
}
