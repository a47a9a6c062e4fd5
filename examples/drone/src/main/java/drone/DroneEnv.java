package drone;

import eu.iv4xr.rl.environment.generic.RLAction;
import eu.iv4xr.rl.environment.generic.RLEndCondition;
import eu.iv4xr.rl.environment.generic.RLObservation;
import eu.iv4xr.rl.environment.generic.RLReward;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.SystemEnvironment;
import eu.iv4xr.rl.environment.world.NearestEntities;
import eu.iv4xr.rl.environment.world.WorldModel;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Map;
import org.dyn4j.geometry.Vector2;

/** Fly to the beacon and hover there, while balls knock the drone away. A step earns 0 to 1. */
public final class DroneEnv
    extends SystemEnvironment<WorldModel, Vector2, Map<String, float[]>, float[]> {
  private Hangar hangar;

  public DroneEnv() {
    super(
        RLObservation.dict(
            Map.of(
                "beacon",
                new NearestEntities(1, List.of("beacon")).flat(),
                "ball",
                new NearestEntities(1, List.of("ball")).flat())),
        // Newtons: sideways, and from no lift to about twice the drone's weight.
        RLAction.of(RLSpace.box(-1, 1, 2), stick -> new Vector2(10 * stick[0], 10 + 10 * stick[1])),
        RLReward.of(world -> Math.exp(-world.distanceTo("beacon") / 2)),
        RLEndCondition.never());
  }

  @Override
  protected WorldModel start(ResetOptions options) {
    hangar = new Hangar(random());
    return hangar.model();
  }

  @Override
  protected WorldModel execute(Vector2 force) {
    hangar.fly(force);
    return hangar.model();
  }

  @Override
  public int maxEpisodeSteps() {
    return 150;
  }

  @Override
  public BufferedImage render() {
    return Picture.of(world());
  }

  @Override
  public int renderFps() {
    return 20;
  }
}
