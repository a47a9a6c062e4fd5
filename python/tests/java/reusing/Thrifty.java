package reusing;

import eu.iv4xr.rl.environment.derived.Size;
import eu.iv4xr.rl.environment.derived.Spaces;
import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.multi.Agent;
import eu.iv4xr.rl.environment.multi.SimultaneousEnvironment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The agents "1", "2" and "3" see their numbers in every kind of space, all in reused objects. */
public class Thrifty extends SimultaneousEnvironment<Map<String, Object>, Integer> {
  public record Config(boolean reuse) {}

  public record Sight(@Size(1) float[] cells) {}

  public record Tally(TreeMap<String, Integer> counts) {}

  private static final class Cell {
    int number;
  }

  /** Every mutable thing that an observation or an info is made of. */
  private static final class Buffers {
    final float[] floats = new float[1];
    final int[] links = new int[2];
    final List<Integer> list = new ArrayList<>();
    final Cell cell = new Cell();
    final StringBuilder text = new StringBuilder();
    final TreeMap<String, Integer> counts = new TreeMap<>();
    final Map<String, Object> map = new HashMap<>();

    Buffers fill(int number) {
      floats[0] = number;
      links[1] = number - 1;
      list.clear();
      list.add(number);
      cell.number = number;
      text.replace(0, text.length(), "agent " + number);
      counts.put("own", number);
      map.clear();
      return this;
    }
  }

  private final boolean reuse;
  private final Buffers buffers = new Buffers();

  public Thrifty(Config config) {
    super(Stream.of("1", "2", "3").map(Thrifty::agent).toList(), RLSpace.box(0, 9, 1));
    reuse = config.reuse();
  }

  private static Agent<Map<String, Object>, Integer> agent(String name) {
    RLSpace<float[]> box = RLSpace.box(0, 3, 1);
    Map<String, RLSpace<?>> parts = new LinkedHashMap<>();
    parts.put("box", box);
    parts.put("flat", Spaces.flatObservation(Sight.class));
    parts.put("derived", Spaces.of(Sight.class));
    parts.put("tuple", RLSpace.tuple(List.of(box)));
    parts.put("boxes", RLSpace.sequence(box));
    parts.put("numbers", RLSpace.sequence(RLSpace.discrete(4)).stacked());
    parts.put("one_of", RLSpace.oneOf(List.of(box, box)));
    parts.put("graph", RLSpace.graph(box, box));
    parts.put("cell", RLSpace.discrete(4).<Cell>map(number -> new Cell(), cell -> cell.number));
    parts.put("text", RLSpace.text(9).<StringBuilder>map(StringBuilder::new, Object::toString));
    return new Agent<>(name, RLSpace.<Object>dict(parts), RLSpace.discrete(2));
  }

  private Buffers filledFor(String agent) {
    return (reuse ? buffers : new Buffers()).fill(Integer.parseInt(agent));
  }

  @Override
  protected void start(ResetOptions options) {}

  @Override
  protected void act(Map<String, Integer> actions) {}

  @Override
  protected Map<String, Object> observe(String agent) {
    Buffers b = filledFor(agent);
    b.map.put("box", b.floats);
    b.map.put("flat", new Sight(b.floats));
    b.map.put("derived", new Sight(b.floats));
    b.map.put("tuple", List.of(b.floats));
    b.map.put("boxes", List.of(b.floats));
    b.map.put("numbers", b.list);
    b.map.put("one_of", new Choice<>(1, b.floats));
    b.map.put(
        "graph", new Graph<>(List.of(b.floats, b.floats, b.floats), List.of(b.floats), b.links));
    b.map.put("cell", b.cell);
    b.map.put("text", b.text);
    return b.map;
  }

  @Override
  protected float[] globalState() {
    return filledFor("9").floats;
  }

  @Override
  protected Map<String, ?> info(String agent) {
    Buffers b = filledFor(agent);
    b.map.put("floats", b.floats);
    b.map.put("grid", new float[][] {b.floats});
    b.map.put("list", b.list);
    b.map.put("text", b.text);
    b.map.put("tallies", new Tally[] {new Tally(b.counts)});
    return b.map;
  }
}
