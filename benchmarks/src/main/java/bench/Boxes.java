package bench;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import org.dyn4j.dynamics.Body;
import org.dyn4j.geometry.Geometry;
import org.dyn4j.geometry.MassType;
import org.dyn4j.geometry.Vector2;
import org.dyn4j.world.World;

/** A stack of four boxes in dyn4j, pushed left or right. */
public final class Boxes extends RLEnvironment<float[], Integer> {
  private static final int COUNT = 4;

  private final float[] observation = new float[2 * COUNT];
  private World<Body> world;

  public Boxes() {
    super(RLSpace.box(-1000, 1000, 2 * COUNT), RLSpace.discrete(2));
  }

  @Override
  public float[] reset(ResetOptions options) {
    world = new World<>();
    for (int i = 0; i <= COUNT; i++) {
      Body body = new Body();
      body.addFixture(Geometry.createRectangle(i == 0 ? 100 : 1, 1));
      body.setMass(i == 0 ? MassType.INFINITE : MassType.NORMAL);
      body.translate(random().uniform(-0.1, 0.1), i);
      world.addBody(body);
    }
    return observe();
  }

  @Override
  public Step<float[]> step(Integer action) {
    world.getBody(1).applyForce(new Vector2(action == 0 ? -10 : 10, 0));
    world.step(1);
    return new Step<>(observe(), 0, false);
  }

  private float[] observe() {
    for (int i = 0; i < COUNT; i++) {
      Vector2 centre = world.getBody(i + 1).getWorldCenter();
      observation[2 * i] = (float) centre.x;
      observation[2 * i + 1] = (float) centre.y;
    }
    return observation;
  }

  @Override
  public int maxEpisodeSteps() {
    return 200;
  }
}
