package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.DictSpace;
import eu.iv4xr.rl.environment.generic.Field;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.multi.Situation.View;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The spaces by which all agents cross the bridge as one environment. Python's {@code iv4xrl.multi}
 * reads this form, and docs/multi-agent.md describes it.
 */
final class JointSpaces<O, A> {
  private static final int PRESENT = 1;
  private static final int TERMINATED = 2;
  private static final int TRUNCATED = 4;

  final List<Agent<O, A>> agents;
  final List<String> names;
  private final List<Seat> views;
  private final boolean turnBased;
  private final RLSpace<?> stateSpace;

  /** The state space is null if there is no global state. */
  JointSpaces(List<Agent<O, A>> agents, boolean turnBased, RLSpace<?> stateSpace) {
    this.agents = List.copyOf(agents);
    this.names = agents.stream().map(Agent::name).toList();
    if (names.isEmpty() || new HashSet<>(names).size() < names.size()) {
      throw new IllegalArgumentException(
          "the agents are " + names + "; there must be at least one, each with its own name");
    }
    this.views = agents.stream().map(agent -> Seat.of(viewSpace(agent))).toList();
    this.turnBased = turnBased;
    this.stateSpace = stateSpace;
  }

  boolean hasState() {
    return stateSpace != null;
  }

  private static RLSpace<View<Object>> viewSpace(Agent<?, ?> agent) {
    RLSpace<Object> own = Encoding.widen(agent.observationSpace());
    Encoding encoding = Encoding.of(own);
    RLSpace<View<Object>> observations =
        new MappedSpace<>(
            encoding.space(),
            encoded -> new View<>(encoding.decode().apply(encoded), null, 0, false, false, encoded),
            view -> encoded(view, own, encoding),
            view -> own.whyOutside(view.observation(), true));
    if (!agent.masked()) {
      return observations;
    }
    return new DictSpace<View<Object>>(
        List.of(
            new Field<>("observation", view -> view, observations),
            new Field<>("action_mask", View::mask, Masks.space(agent))),
        parts ->
            new View<>(((View<?>) parts[0]).observation(), (boolean[]) parts[1], 0, false, false));
  }

  private static Object encoded(View<Object> view, RLSpace<Object> own, Encoding encoding) {
    if (encoding.space() == own) {
      return view.observation();
    }
    return view.encoded() != null ? view.encoded() : encoding.encode().apply(view.observation());
  }

  /** A map in Java needs entries only for the agents that act. */
  @SuppressWarnings("unchecked")
  RLSpace<Map<String, A>> actions() {
    List<Seat> seats = agents.stream().map(agent -> Seat.of(agent.actionSpace())).toList();
    return (RLSpace<Map<String, A>>) (RLSpace<?>) byName(seats);
  }

  /** Holds a map, because a dict space would insist that a bare one has every key. */
  private record Taken(Map<String, ?> values) {}

  @SuppressWarnings("unchecked")
  private RLSpace<Map<String, Object>> byName(List<Seat> seats) {
    List<Field<Taken, ?>> fields = new ArrayList<>();
    for (int i = 0; i < seats.size(); i++) {
      Seat seat = seats.get(i);
      String name = names.get(i);
      Function<Taken, Object> getter =
          taken -> {
            Object value = taken.values().get(name);
            return value == null ? seat.vacant() : seat.hold(value);
          };
      fields.add(new Field<>(name, getter, seat.space()));
    }
    Function<Object[], Taken> assembler =
        parts -> {
          Map<String, Object> values = new LinkedHashMap<>();
          for (int i = 0; i < parts.length; i++) {
            Object value = seats.get(i).take(parts[i]);
            if (value != null) {
              values.put(names.get(i), value);
            }
          }
          return new Taken(values);
        };
    return new DictSpace<>(fields, assembler)
        .map(taken -> (Map<String, Object>) taken.values(), Taken::new);
  }

  @SuppressWarnings("unchecked")
  RLSpace<Situation<O>> situations() {
    int size = names.size();
    double any = Double.POSITIVE_INFINITY;
    List<Field<Situation<O>, ?>> fields = new ArrayList<>();
    fields.add(
        new Field<>(
            "observations", s -> (Map<String, Object>) (Map<String, ?>) s.agents(), byName(views)));
    fields.add(new Field<>("rewards", this::rewards, RLSpace.box(DType.FLOAT64, -any, any, size)));
    int all = PRESENT | TERMINATED | TRUNCATED;
    fields.add(new Field<>("status", this::status, RLSpace.box(DType.INT8, 0, all, size)));
    if (turnBased) {
      fields.add(new Field<>("turn", s -> names.indexOf(s.turn()), RLSpace.discrete(size)));
    }
    if (hasState()) {
      fields.add(new Field<>("state", Situation::globalState, Encoding.widen(stateSpace)));
    }
    return new DictSpace<>(fields, this::assemble);
  }

  private double[] rewards(Situation<O> situation) {
    double[] rewards = new double[names.size()];
    for (int i = 0; i < rewards.length; i++) {
      View<O> view = situation.agents().get(names.get(i));
      rewards[i] = view == null ? 0 : view.reward();
    }
    return rewards;
  }

  private byte[] status(Situation<O> situation) {
    byte[] status = new byte[names.size()];
    for (int i = 0; i < status.length; i++) {
      View<O> view = situation.agents().get(names.get(i));
      if (view != null) {
        int ending = (view.terminated() ? TERMINATED : 0) | (view.truncated() ? TRUNCATED : 0);
        status[i] = (byte) (PRESENT | ending);
      }
    }
    return status;
  }

  @SuppressWarnings("unchecked")
  private Situation<O> assemble(Object[] parts) {
    Map<String, View<O>> seen = (Map<String, View<O>>) parts[0];
    double[] rewards = (double[]) parts[1];
    byte[] status = (byte[]) parts[2];
    Map<String, View<O>> present = new LinkedHashMap<>();
    for (int i = 0; i < status.length; i++) {
      View<O> view = seen.get(names.get(i));
      if (view != null && (status[i] & PRESENT) != 0) {
        boolean terminated = (status[i] & TERMINATED) != 0;
        boolean truncated = (status[i] & TRUNCATED) != 0;
        present.put(
            names.get(i),
            new View<>(view.observation(), view.mask(), rewards[i], terminated, truncated));
      }
    }
    String turn = turnBased ? names.get((Integer) parts[3]) : null;
    return new Situation<>(present, turn, hasState() ? parts[parts.length - 1] : null);
  }
}
