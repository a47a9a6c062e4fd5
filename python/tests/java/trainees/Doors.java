package trainees;

import eu.iv4xr.rl.environment.generic.Exposed;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.awt.image.BufferedImage;
import java.util.Map;

/**
 * Twelve doors, of which a random half are locked; only the mask says which. A door pays its
 * number, and a locked one throws.
 */
public class Doors extends RLEnvironment<float[], Integer> {
  private final boolean[] open = new boolean[12];
  private double bonus;

  public Doors() {
    super(RLSpace.box(0, 1, 1), RLSpace.discrete(12));
  }

  @Override
  public float[] reset(ResetOptions options) {
    for (int door = 0; door < open.length; door++) {
      open[door] = door == 0 || door == 10 || (door != 1 && random().nextBoolean());
    }
    if (options.values().get("bonus") instanceof Number given) {
      bonus = given.doubleValue();
    }
    return new float[1];
  }

  @Override
  public Step<float[]> step(Integer door) {
    if (!open[door]) {
      throw new IllegalStateException("door " + door + " is locked");
    }
    return new Step<>(new float[1], door + bonus, true);
  }

  @Override
  public boolean[] actionMask() {
    return open.clone();
  }

  @Override
  public BufferedImage render() {
    return new BufferedImage(33, 21, BufferedImage.TYPE_INT_RGB);
  }

  @Exposed
  public void setBonus(double value) {
    bonus = value;
  }

  @Override
  public Map<String, Integer> keys() {
    return Map.of("left", 0, "space", 10);
  }
}
