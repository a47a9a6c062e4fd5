package eu.iv4xr.rl.environment.echo;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;

/** Returns each message, with a reward of a tenth for each character, up to 1. It never ends. */
public final class Echo extends RLEnvironment<Echo.Observation, String> {
  /**
   * @param message_length in code points, as Python's {@code len} counts
   */
  public record Observation(String echoed_message, long message_length) {}

  private static final int LONGEST_MESSAGE = 250_000;

  private String message = "";

  public Echo() {
    super(
        RLSpace.dict(
            Observation.class,
            RLSpace.field(
                "echoed_message", Observation::echoed_message, RLSpace.text(LONGEST_MESSAGE)),
            RLSpace.field(
                "message_length",
                Observation::message_length,
                RLSpace.box(DType.INT64, 0, LONGEST_MESSAGE).map(a -> a[0], n -> new long[] {n}))),
        RLSpace.text(LONGEST_MESSAGE));
  }

  @Override
  public Observation reset(ResetOptions options) {
    message = "";
    return new Observation(message, 0);
  }

  @Override
  public Step<Observation> step(String action) {
    message = action;
    int length = message.codePointCount(0, message.length());
    return new Step<>(new Observation(message, length), Math.min(0.1 * length, 1), false);
  }

  @Override
  public Snapshot snapshot() {
    String saved = message;
    return () -> message = saved;
  }

  @Override
  public String renderText() {
    return message + "\n";
  }
}
