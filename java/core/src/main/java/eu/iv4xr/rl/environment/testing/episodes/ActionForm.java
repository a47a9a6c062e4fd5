package eu.iv4xr.rl.environment.testing.episodes;

import eu.iv4xr.rl.environment.generic.BoxSpace;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.DiscreteSpace;
import eu.iv4xr.rl.environment.generic.GraphSpace;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.MultiBinarySpace;
import eu.iv4xr.rl.environment.generic.MultiDiscreteSpace;
import eu.iv4xr.rl.environment.generic.OneOfSpace;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.SequenceSpace;
import eu.iv4xr.rl.environment.generic.TextSpace;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The actions of a space as plain data: longs, doubles, strings and lists of those, as
 * protocol/search.md specifies. In that form they can be kept, shrunk and sent to another JVM.
 */
public final class ActionForm<A> {
  private static final int MOST_NODES_LINKED = 64;

  private final List<Chooser.Whole> places = new ArrayList<>();
  private final Part root;
  private int flags;

  public ActionForm(RLSpace<A> space) {
    root = part(space);
  }

  /** Every place for an integer, by its id. */
  public List<Chooser.Whole> places() {
    return places;
  }

  public Object draw(Chooser chooser) {
    return root.draw(chooser);
  }

  /** The nearest plain action that is inside the space. */
  public Object fit(Object plain) {
    return root.fit(plain);
  }

  /** A new value of the environment's own type. */
  @SuppressWarnings("unchecked")
  public A decode(Object plain) {
    return (A) root.decode(plain, true);
  }

  /** What {@code Replay.step} takes. */
  public Object untyped(Object plain) {
    return root.decode(plain, false);
  }

  public Object encode(A action) {
    return root.encode(action);
  }

  /** Whether a mask, which may be null, allows an action. A part with no flag set takes any. */
  public boolean allows(boolean[] mask, Object plain) {
    for (int i = 0; mask != null && i < places.size(); i++) {
      Chooser.Whole place = places.get(i);
      long value = (Long) (plain instanceof List<?> values ? values.get(i) : plain);
      int first = place.firstFlag();
      if (!mask[first + (int) (value - place.low())] && any(mask, first, place.count())) {
        return false;
      }
    }
    return true;
  }

  /** Whether one of some flags is set. */
  public static boolean any(boolean[] mask, int first, int count) {
    for (int i = first; i < first + count; i++) {
      if (mask[i]) {
        return true;
      }
    }
    return false;
  }

  @SuppressWarnings("unchecked")
  private Part part(RLSpace<?> space) {
    if (space instanceof MappedSpace<?, ?> mapped) {
      return new Composites.Mapped(part(mapped.base()), (MappedSpace<Object, Object>) mapped);
    } else if (space instanceof DiscreteSpace discrete) {
      return integral(discrete.start(), discrete.start() + (discrete.n() - 1L), false);
    } else if (space instanceof MultiDiscreteSpace multi) {
      return new Composites.Elements(
          parts(multi.counts().length, i -> part(multi.element(i))), DType.INT32);
    } else if (space instanceof MultiBinarySpace binary) {
      return new Composites.Elements(
          parts(binary.shape().size(), i -> integral(0, 1, false)), DType.BOOL);
    } else if (space instanceof BoxSpace<?> box) {
      return new Composites.Elements(parts(box.shape().size(), i -> element(box, i)), box.dtype());
    } else if (space instanceof TextSpace text) {
      return new Leaves.Text(text);
    } else if (space instanceof ProductSpace<?> product) {
      Part[] fields = parts(product.fields().size(), i -> part(product.fields().get(i).space()));
      return new Composites.Product(fields, (ProductSpace<Object>) product);
    } else if (space instanceof SequenceSpace<?> sequence) {
      return new Composites.Items(part(sequence.element()), 0);
    } else if (space instanceof OneOfSpace<?> oneOf) {
      int count = oneOf.options().size();
      return new Composites.Options(
          integral(0, count - 1, true), List.of(parts(count, i -> part(oneOf.options().get(i)))));
    }
    GraphSpace<?, ?> graph = (GraphSpace<?, ?>) space;
    return new Composites.Linked(
        new Composites.Items(part(graph.nodes()), 1),
        graph.edges().map(edge -> new Composites.Items(part(edge), 0)).orElse(null),
        integral(0, MOST_NODES_LINKED - 1, false));
  }

  private static Part[] parts(int count, IntFunction<Part> part) {
    Part[] parts = new Part[count];
    Arrays.setAll(parts, part);
    return parts;
  }

  private Part element(BoxSpace<?> box, int index) {
    int at = Array.getLength(box.low()) == 1 ? 0 : index;
    if (Leaves.isReal(box.low())) {
      return new Leaves.Real(
          Array.getDouble(box.low(), at),
          Array.getDouble(box.high(), at),
          box.low() instanceof float[]);
    }
    boolean unsigned = Composites.isUnsigned(box.dtype());
    long low = Leaves.whole(box.low(), at, unsigned);
    long high = Leaves.whole(box.high(), at, unsigned);
    // A uint64 that passes 2^63 is drawn from the half that a long can hold.
    return integral(low, high < low ? Long.MAX_VALUE : high, false);
  }

  private Leaves.Integral integral(long low, long high, boolean option) {
    Chooser.Whole place =
        new Chooser.Whole(places.size(), low, high, option || places.isEmpty(), flags);
    places.add(place);
    flags += place.count();
    return new Leaves.Integral(place);
  }
}
