package eu.iv4xr.rl.connector.encoding;

import eu.iv4xr.rl.environment.generic.BoxSpace;
import eu.iv4xr.rl.environment.generic.DictSpace;
import eu.iv4xr.rl.environment.generic.DiscreteSpace;
import eu.iv4xr.rl.environment.generic.GraphSpace;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.MultiBinarySpace;
import eu.iv4xr.rl.environment.generic.MultiDiscreteSpace;
import eu.iv4xr.rl.environment.generic.OneOfSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.SequenceSpace;
import eu.iv4xr.rl.environment.generic.TextSpace;
import eu.iv4xr.rl.environment.generic.TupleSpace;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.List;

/** Writes a space for the handshake, as an array that begins with its Gymnasium name. */
@SuppressWarnings("ByteBufferBackingArray") // Of whole heap buffers, just allocated.
public final class SpaceDescription {
  private SpaceDescription() {}

  public static byte[] of(RLSpace<?> space) {
    Output out = new Output();
    write(space, out);
    return out.toBytes();
  }

  private static void write(RLSpace<?> space, Output out) {
    if (space instanceof BoxSpace<?> box) {
      writeBox(box, out);
    } else if (space instanceof DiscreteSpace discrete) {
      out.value(List.of("Discrete", discrete.n(), discrete.start()));
    } else if (space instanceof MultiDiscreteSpace multi) {
      out.arrayHeader(4).string("MultiDiscrete").value(multi.shape().dimensions());
      out.ints(multi.counts()).ints(multi.starts());
    } else if (space instanceof MultiBinarySpace binary) {
      out.value(List.of("MultiBinary", binary.shape().dimensions()));
    } else if (space instanceof TextSpace text) {
      out.value(List.of("Text", text.minLength(), text.maxLength(), text.charset()));
    } else if (space instanceof DictSpace<?> dict) {
      out.arrayHeader(2).string("Dict").mapHeader(dict.fields().size());
      dict.fields().forEach(field -> write(field.space(), out.string(field.name())));
    } else if (space instanceof TupleSpace<?> tuple) {
      out.arrayHeader(2).string("Tuple").arrayHeader(tuple.fields().size());
      tuple.fields().forEach(field -> write(field.space(), out));
    } else if (space instanceof SequenceSpace<?> sequence) {
      write(sequence.element(), out.arrayHeader(3).string("Sequence"));
      out.bool(sequence.stack());
    } else if (space instanceof OneOfSpace<?> oneOf) {
      out.arrayHeader(2).string("OneOf").arrayHeader(oneOf.options().size());
      oneOf.options().forEach(option -> write(option, out));
    } else if (space instanceof GraphSpace<?, ?> graph) {
      write(graph.nodes(), out.arrayHeader(3).string("Graph"));
      graph.edges().ifPresentOrElse(edges -> write(edges, out), out::nil);
    } else {
      write(((MappedSpace<?, ?>) space).base(), out);
    }
  }

  private static <T> void writeBox(BoxSpace<T> box, Output out) {
    out.arrayHeader(5).string("Box").string(box.dtype().toString()).value(box.shape().dimensions());
    for (T bound : List.<T>of(box.low(), box.high())) {
      ByteBuffer bytes = Elements.allocate((long) Array.getLength(bound) * box.dtype().bytes());
      Elements.write(box.dtype(), bound, bytes, 0);
      out.binary(bytes.array());
    }
  }
}
