package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.DiscreteSpace;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.MultiDiscreteSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Masks as flat flags in Java, and in Python as Gymnasium's {@code sample(mask)} takes them. */
final class Masks {
  private Masks() {}

  static int length(Agent<?, ?> agent) {
    return Arrays.stream(counts(agent)).sum();
  }

  static RLSpace<boolean[]> space(Agent<?, ?> agent) {
    int[] counts = counts(agent);
    if (base(agent.actionSpace()) instanceof DiscreteSpace) {
      return int8(counts[0]).map(part -> join(List.of(part)), mask -> cut(mask, 0, mask.length));
    }
    return RLSpace.<byte[]>tuple(Arrays.stream(counts).mapToObj(Masks::int8).toList())
        .map(Masks::join, mask -> split(mask, counts));
  }

  private static int[] counts(Agent<?, ?> agent) {
    RLSpace<?> actions = base(agent.actionSpace());
    if (actions instanceof DiscreteSpace discrete) {
      return new int[] {discrete.n()};
    }
    if (actions instanceof MultiDiscreteSpace multi && multi.shape().dimensions().size() == 1) {
      return multi.counts();
    }
    throw new IllegalArgumentException(
        "'" + agent.name() + "' has a mask, so its actions must be discrete or a vector of such");
  }

  private static RLSpace<?> base(RLSpace<?> space) {
    return space instanceof MappedSpace<?, ?> mapped ? base(mapped.base()) : space;
  }

  private static RLSpace<byte[]> int8(int length) {
    return RLSpace.box(DType.INT8, 0, 1, length);
  }

  private static List<byte[]> split(boolean[] mask, int[] counts) {
    List<byte[]> parts = new ArrayList<>();
    int start = 0;
    for (int count : counts) {
      parts.add(cut(mask, start, count));
      start += count;
    }
    return parts;
  }

  private static byte[] cut(boolean[] mask, int start, int count) {
    byte[] part = new byte[count];
    for (int i = 0; i < count; i++) {
      part[i] = (byte) (mask[start + i] ? 1 : 0);
    }
    return part;
  }

  private static boolean[] join(List<byte[]> parts) {
    boolean[] mask = new boolean[parts.stream().mapToInt(part -> part.length).sum()];
    int next = 0;
    for (byte[] part : parts) {
      for (byte flag : part) {
        mask[next++] = flag != 0;
      }
    }
    return mask;
  }
}
