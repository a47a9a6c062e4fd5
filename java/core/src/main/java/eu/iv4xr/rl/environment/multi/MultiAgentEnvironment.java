package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.generic.InvalidActionException;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.multi.Member.Presence;
import eu.iv4xr.rl.environment.multi.Situation.View;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What {@link SimultaneousEnvironment} and {@link TurnBasedEnvironment} share. An episode lasts
 * while any agent is active.
 *
 * <p>To the server and to {@code EnvironmentRunner} it is one environment: its action is a map from
 * agents to their actions, its observation a {@link Situation}, and its reward the sum of all.
 *
 * @param <O> the type of the agents' observations
 * @param <A> the type of the agents' actions
 */
public abstract sealed class MultiAgentEnvironment<O, A>
    extends RLEnvironment<Situation<O>, Map<String, A>>
    permits SimultaneousEnvironment, TurnBasedEnvironment {

  private final Map<String, Member> members = new LinkedHashMap<>();
  private final boolean hasState;
  private boolean starting;

  MultiAgentEnvironment(JointSpaces<O, A> spaces) {
    super(spaces.situations(), spaces.actions());
    spaces.agents.forEach(agent -> members.put(agent.name(), new Member(agent)));
    hasState = spaces.hasState();
  }

  /** Sets up an episode. Every agent takes part from the start, unless this calls {@link #hold}. */
  protected abstract void start(ResetOptions options);

  /**
   * Called after each reset and step, for each agent that is active or has just ended. What it
   * returns is encoded at once, and may be filled again for the next agent. A {@link Situation} in
   * Java holds copies of arrays, records, lists and hash maps, but not of objects of other classes.
   */
  protected abstract O observe(String agent);

  /** For an agent {@link Agent#withMask with a mask}: flags as in {@link #actionMask()}. */
  protected boolean[] actionMask(String agent) {
    throw new IllegalStateException("'" + agent + "' has a mask; override actionMask(String)");
  }

  /** An agent's diagnostics, with values as in {@link #info()}. They are copied at once. */
  protected Map<String, ?> info(String agent) {
    return Map.of();
  }

  /** A value of the state space that the constructor was given, as for a centralised critic. */
  protected Object globalState() {
    throw new IllegalStateException("there is a state space; override globalState()");
  }

  /** The active agents, in the order of their declaration. */
  public final List<String> agents() {
    return members().stream().filter(Member::isActive).map(member -> member.name).toList();
  }

  /** Adds to what an agent earns in this step. */
  protected final void reward(String agent, double amount) {
    inStep(agent, Presence.PRESENT, "reward").reward += amount;
  }

  /** Ends an agent's task, in success or failure. It cannot return in this episode. */
  protected final void terminate(String agent) {
    inStep(agent, Presence.PRESENT, "terminate").terminated = true;
  }

  /** Cuts an agent's episode short from outside its task. */
  protected final void truncate(String agent) {
    inStep(agent, Presence.PRESENT, "truncate").truncated = true;
  }

  /** Terminates every active agent, and so the episode. */
  protected final void terminateAll() {
    agents().forEach(this::terminate);
  }

  /** In {@link #start}: keeps an agent out until {@link #join}. */
  protected final void hold(String agent) {
    if (!starting) {
      throw new IllegalStateException(
          "hold() belongs in start(); to remove an agent, terminate it");
    }
    member(agent).presence = Presence.WAITING;
  }

  /** Brings in an agent that was held. It observes this step's outcome, and acts from then on. */
  protected final void join(String agent) {
    inStep(agent, Presence.WAITING, "join").presence = Presence.PRESENT;
  }

  @Override
  public final Situation<O> reset(ResetOptions options) {
    members().forEach(Member::beginEpisode);
    starting = true;
    try {
      begin(options);
    } finally {
      starting = false;
    }
    if (!anyActive()) {
      throw new IllegalStateException("start() held every agent; one must take part at once");
    }
    return situation();
  }

  /** Actions of agents that are not to act are ignored. */
  @Override
  public final Step<Situation<O>> step(Map<String, A> actions) {
    members().forEach(Member::beginStep);
    play(actions);
    double total = 0;
    boolean cutShort = false;
    for (Member member : members()) {
      total += member.reward;
      cutShort |= member.truncated && !member.terminated;
    }
    boolean over = !anyActive();
    return new Step<>(situation(), total, over && !cutShort, over && cutShort);
  }

  /** The agents' infos that are not empty, by name. */
  @Override
  public final Map<String, ?> info() {
    Map<String, Object> infos = new LinkedHashMap<>();
    for (Member member : members()) {
      Map<String, ?> info = member.isPresent() ? info(member.name) : Map.of();
      if (!info.isEmpty()) {
        infos.put(member.name, copyOf(member, info));
      }
    }
    return infos;
  }

  private static Object copyOf(Member member, Map<String, ?> info) {
    try {
      return Copies.plain(info);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "info cannot be sent: key '" + member.name + "': " + e.getMessage());
    }
  }

  /** Masks are the agents' own: see {@link #actionMask(String)}. */
  @Override
  public final boolean[] actionMask() {
    return null;
  }

  /** Snapshots are restored by replay, which also puts back who is active. */
  @Override
  public final Snapshot snapshot() {
    return null;
  }

  abstract void begin(ResetOptions options);

  abstract void play(Map<String, A> actions);

  /** Who moves next, or null if all do. */
  abstract String mover();

  final A actionOf(String agent, Map<String, A> actions) {
    A action = actions.get(agent);
    if (action == null) {
      throw new InvalidActionException("there is no action for '" + agent + "', which is to act");
    }
    return action;
  }

  final Collection<Member> members() {
    return members.values();
  }

  final Member member(String agent) {
    Member member = members.get(agent);
    if (member == null) {
      throw new IllegalArgumentException("'" + agent + "' is not among " + members.keySet());
    }
    return member;
  }

  final boolean anyActive() {
    for (Member member : members()) {
      if (member.isActive()) {
        return true;
      }
    }
    return false;
  }

  private Member inStep(String agent, Presence wanted, String call) {
    if (starting) {
      throw new IllegalStateException(call + "() belongs in act(), not in start()");
    }
    return member(agent).require(wanted, call);
  }

  private Situation<O> situation() {
    Map<String, View<O>> views = new LinkedHashMap<>();
    for (Member m : members()) {
      if (m.isPresent()) {
        views.put(m.name, m.view(observe(m.name), () -> mask(m)));
      }
    }
    return new Situation<>(views, mover(), hasState ? Copies.typed(globalState()) : null);
  }

  private boolean[] mask(Member member) {
    if (member.maskLength == 0) {
      return null;
    }
    if (member.isActive() && mover() != null && !mover().equals(member.name)) {
      return new boolean[member.maskLength];
    }
    boolean[] mask = actionMask(member.name);
    if (mask == null || mask.length != member.maskLength) {
      throw new IllegalStateException(
          "actionMask(\"%s\") gave %d flags, but its action space needs %d"
              .formatted(member.name, mask == null ? 0 : mask.length, member.maskLength));
    }
    // The next agent's mask may come in the same array.
    return mask.clone();
  }
}
