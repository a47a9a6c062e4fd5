package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import java.util.List;
import java.util.Map;

/**
 * One agent acts in each step. The turn goes round the active agents in the order of their
 * declaration, unless {@link #giveTurn} says otherwise. An agent that waits for its turn has a mask
 * that allows nothing. Python sees PettingZoo's {@code AECEnv}.
 */
public abstract non-sealed class TurnBasedEnvironment<O, A> extends MultiAgentEnvironment<O, A> {
  private final List<Member> order = List.copyOf(members());
  private Member turn;
  private Member given;

  /** Takes every agent that can ever take part. */
  protected TurnBasedEnvironment(List<Agent<O, A>> agents) {
    this(agents, null);
  }

  /** With the space of {@link #globalState}. */
  protected TurnBasedEnvironment(List<Agent<O, A>> agents, RLSpace<?> stateSpace) {
    super(new JointSpaces<>(agents, true, stateSpace));
  }

  /** Applies the move of the agent whose turn it is. It may reward or end any agent. */
  protected abstract void act(String agent, A action);

  /**
   * In {@link #start} or {@link #act}: names the agent that moves next. At the end of an episode it
   * is the first to learn of that.
   */
  protected final void giveTurn(String agent) {
    given = member(agent);
  }

  @Override
  final void begin(ResetOptions options) {
    given = null;
    start(options);
    passTurn(0);
  }

  @Override
  final void play(Map<String, A> actions) {
    given = null;
    act(turn.name, actionOf(turn.name, actions));
    passTurn(order.indexOf(turn) + 1);
  }

  private void passTurn(int from) {
    boolean over = !anyActive();
    if (given != null) {
      if (!canHaveTurn(given, over)) {
        throw new IllegalStateException(
            "giveTurn(\"" + given.name + "\") is not possible: the active agents are " + agents());
      }
      turn = given;
      return;
    }
    for (int i = 0; i < order.size(); i++) {
      turn = order.get((from + i) % order.size());
      if (canHaveTurn(turn, over)) {
        return;
      }
    }
  }

  private static boolean canHaveTurn(Member member, boolean over) {
    return over ? member.isPresent() : member.isActive();
  }

  @Override
  final String mover() {
    return turn.name;
  }
}
