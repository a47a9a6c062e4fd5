package bench;

import eu.iv4xr.rl.environment.connectfour.ConnectFour;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.multi.Situation;
import java.util.Map;

/** What a user of JPype writes in Java around Connect Four. It checks nothing. */
public final class TurnPeer {
  /** The view of the player to move, which is all that the timed loop reads. */
  public static final class Result {
    public byte[] board;
    public boolean[] mask;
    public double reward;
    public boolean terminated;
  }

  private final EnvironmentRunner<Situation<byte[]>, Map<String, Integer>> runner =
      new EnvironmentRunner<>(new ConnectFour());
  private String turn;

  public Result reset() {
    return result(runner.reset());
  }

  public Result step(int column) {
    return result(runner.stepUnchecked(Map.of(turn, column)).observation());
  }

  private Result result(Situation<byte[]> situation) {
    turn = situation.turn();
    Situation.View<byte[]> view = situation.of(turn);
    Result result = new Result();
    result.board = view.observation();
    result.mask = view.mask();
    result.reward = view.reward();
    result.terminated = view.terminated();
    return result;
  }
}
