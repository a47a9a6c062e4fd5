package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.Field;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.OneOfSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.SequenceSpace;
import java.lang.reflect.Array;
import java.util.List;

/** A coarse look at an observation: a hash of it, and its first few numbers. */
final class Glance {
  static final int MOST_NUMBERS = 8;

  /** Of a longer array or list, evenly spaced elements are looked at. */
  private static final int MOST_ELEMENTS = 64;

  /** Whole numbers up to this are told apart. Of any other, the first three bits count. */
  private static final int EXACT = 1024;

  private static final long ROUGH = -1L << 49;

  final long[] numbers = new long[MOST_NUMBERS];
  int count;
  long hash;
  private final Draws draws;

  /**
   * @param draws is told of values that could come back as arguments, such as ids
   */
  Glance(Draws draws) {
    this.draws = draws;
  }

  <O> void at(Instance<O, ?> instance) {
    count = 0;
    hash = 0;
    add(instance.environment.observationSpace(), instance.observation());
  }

  @SuppressWarnings("unchecked")
  private <T> void add(RLSpace<T> space, Object value) {
    if (value == null) {
      return;
    } else if (space instanceof MappedSpace<?, T> mapped) {
      add(mapped.base(), mapped.encode().apply((T) value));
    } else if (space instanceof ProductSpace<T> product) {
      for (Field<T, ?> field : product.fields()) {
        add(field.space(), field.getter().apply((T) value));
      }
    } else if (value instanceof Integer whole) {
      add(whole.longValue());
    } else if (value instanceof String text) {
      hash = hash * 1_000_003 + text.hashCode();
      draws.remember(text);
    } else if (space instanceof SequenceSpace<?> sequence && value instanceof List<?> items) {
      add((long) items.size());
      for (int i = 0; i < items.size(); i += 1 + items.size() / MOST_ELEMENTS) {
        add(sequence.element(), items.get(i));
      }
    } else if (space instanceof OneOfSpace<?> oneOf && value instanceof Choice<?> choice) {
      add((long) choice.index());
      add(oneOf.options().get(choice.index()), choice.value());
    } else if (value instanceof Graph<?, ?> graph) {
      add((long) graph.nodes().size());
      addArray(graph.links());
    } else {
      addArray(value);
    }
  }

  private void addArray(Object array) {
    int length = Array.getLength(array);
    for (int i = 0; i < length; i += 1 + length / MOST_ELEMENTS) {
      if (array instanceof float[] floats) {
        addRoughly(floats[i]);
      } else if (array instanceof double[] doubles) {
        addRoughly(doubles[i]);
      } else if (array instanceof boolean[] flags) {
        addRoughly(flags[i] ? 1 : 0);
      } else {
        add(array instanceof int[] ints ? ints[i] : Array.getLong(array, i));
      }
    }
  }

  private void add(long whole) {
    if (count < MOST_NUMBERS && (whole != numbers[count] || whole > EXACT)) {
      draws.remember(whole);
    }
    addRoughly((double) whole);
  }

  private void addRoughly(double number) {
    long whole = (long) number;
    long rough =
        whole == number && Math.abs(number) <= EXACT
            ? whole
            : Double.doubleToRawLongBits(number) & ROUGH;
    hash = hash * 1_000_003 + (rough ^ (rough >>> 49));
    if (count < MOST_NUMBERS) {
      numbers[count++] = rough;
    }
  }
}
