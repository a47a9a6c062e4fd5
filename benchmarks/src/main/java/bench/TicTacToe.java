package bench;

import aima.core.environment.tictactoe.TicTacToeGame;
import aima.core.environment.tictactoe.TicTacToeState;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.multi.Agent;
import eu.iv4xr.rl.environment.multi.TurnBasedEnvironment;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The game of aima-core, as that library has it: both players see the same board, and a win is
 * worth 1, a draw 0.5 and a loss 0.
 */
public final class TicTacToe extends TurnBasedEnvironment<int[], Integer> {
  private static final List<String> MARKS =
      List.of(TicTacToeState.EMPTY, TicTacToeState.X, TicTacToeState.O);

  private final TicTacToeGame game = new TicTacToeGame();
  private TicTacToeState state;

  public TicTacToe() {
    super(List.of(player(TicTacToeState.X), player(TicTacToeState.O)));
  }

  private static Agent<int[], Integer> player(String mark) {
    RLSpace<int[]> board = RLSpace.multiDiscrete(3, 3, 3, 3, 3, 3, 3, 3, 3);
    return new Agent<>(mark, board, RLSpace.discrete(9), true);
  }

  @Override
  protected void start(ResetOptions options) {
    state = game.getInitialState().clone();
  }

  @Override
  protected void act(String agent, Integer cell) {
    state.mark(cell % 3, cell / 3);
    giveTurn(game.getPlayer(state));
    if (game.isTerminal(state)) {
      agents().forEach(each -> reward(each, game.getUtility(state, each)));
      terminateAll();
    }
  }

  @Override
  protected int[] observe(String agent) {
    return IntStream.range(0, 9).map(i -> MARKS.indexOf(state.getValue(i % 3, i / 3))).toArray();
  }

  @Override
  protected boolean[] actionMask(String agent) {
    boolean[] free = new boolean[9];
    state
        .getUnMarkedPositions()
        .forEach(at -> free[at.getXCoOrdinate() + 3 * at.getYCoOrdinate()] = true);
    return free;
  }
}
