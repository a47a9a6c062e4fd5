package eu.iv4xr.rl.policy.onnx;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import eu.iv4xr.rl.environment.generic.RLSpace;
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
 * A buffer for each leaf of one value, with a tensor over it. They share their memory, so a run
 * neither copies nor allocates them.
 */
final class Tensors<T> {
  private record Column(String path, Part part, ByteBuffer values) {}

  final Form<T> form;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> tensorOrder;

  Tensors(RLSpace<T> space, Metadata.Match match) {
    tensorOrder = match.tensorOrder();
    match
        .parts()
        .forEach(
            (path, part) -> {
              ByteBuffer values = ByteBuffer.allocateDirect(part.bytes());
              columns.add(new Column(path, part, values.order(ByteOrder.LITTLE_ENDIAN)));
            });
    form = Form.of(space, 1, columns.stream().map(Column::values).iterator());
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
