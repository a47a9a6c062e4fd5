package bench;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;

/** A square picture that costs next to nothing to update, so that only the crossing is timed. */
public final class Pixels extends RLEnvironment<byte[], Integer> {
  public record Config(int height, int width) {}

  private final byte[] picture;
  private int position;

  public Pixels(Config config) {
    super(RLSpace.image(config.height(), config.width(), 3), RLSpace.discrete(2));
    picture = new byte[config.height() * config.width() * 3];
  }

  @Override
  public byte[] reset(ResetOptions options) {
    return picture;
  }

  @Override
  public Step<byte[]> step(Integer action) {
    position = (position + 61 + action) % picture.length;
    picture[position]++;
    return new Step<>(picture, 1, false);
  }

  @Override
  public int maxEpisodeSteps() {
    return 500;
  }
}
