package bench.systems;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import org.jbox2d.collision.shapes.ChainShape;
import org.jbox2d.collision.shapes.CircleShape;
import org.jbox2d.collision.shapes.PolygonShape;
import org.jbox2d.collision.shapes.Shape;
import org.jbox2d.common.Vec2;
import org.jbox2d.dynamics.Body;
import org.jbox2d.dynamics.BodyDef;
import org.jbox2d.dynamics.BodyType;
import org.jbox2d.dynamics.World;
import org.jbox2d.dynamics.joints.RevoluteJoint;
import org.jbox2d.dynamics.joints.RevoluteJointDef;

/** JBox2D: a buggy drives over random hills and past loose crates. A step is one frame. */
public final class Buggy extends RLEnvironment<float[], Integer> {
  private static final int CRATES = 5;

  private final RevoluteJoint[] axles = new RevoluteJoint[2];
  private World world;
  private Body chassis;

  public Buggy() {
    super(RLSpace.box(-1000, 1000, 8), RLSpace.discrete(3));
  }

  @Override
  public float[] reset(ResetOptions options) {
    world = new World(new Vec2(0, -10));
    Vec2[] hills = new Vec2[40];
    for (int i = 0; i < hills.length; i++) {
      hills[i] = new Vec2(2 * i - 30, (float) random().uniform(-0.4, 0.4));
    }
    ChainShape ground = new ChainShape();
    ground.createChain(hills, hills.length);
    world.createBody(new BodyDef()).createFixture(ground, 0).setFriction(0.9f);
    chassis = add(box(1.2f, 0.25f), 0, 1.4f);
    for (int i = 0; i < axles.length; i++) {
      CircleShape tyre = new CircleShape();
      tyre.setRadius(0.4f);
      Body wheel = add(tyre, 2 * i - 1, 1);
      RevoluteJointDef axle = new RevoluteJointDef();
      axle.initialize(chassis, wheel, wheel.getPosition());
      axle.enableMotor = true;
      axle.maxMotorTorque = 15;
      axles[i] = (RevoluteJoint) world.createJoint(axle);
    }
    for (int i = 0; i < CRATES; i++) {
      add(box(0.25f, 0.25f), (float) random().uniform(2.5, 8), 0.8f + 0.6f * i);
    }
    return observe();
  }

  private static Shape box(float halfWidth, float halfHeight) {
    PolygonShape box = new PolygonShape();
    box.setAsBox(halfWidth, halfHeight);
    return box;
  }

  private Body add(Shape shape, float x, float y) {
    BodyDef definition = new BodyDef();
    definition.type = BodyType.DYNAMIC;
    definition.position.set(x, y);
    Body body = world.createBody(definition);
    body.createFixture(shape, 1).setFriction(0.9f);
    return body;
  }

  /** The actions brake, drive slowly and drive fast. */
  @Override
  public Step<float[]> step(Integer action) {
    float before = chassis.getPosition().x;
    for (RevoluteJoint axle : axles) {
      axle.setMotorSpeed(-10f * action);
    }
    world.step(1 / 60f, 8, 3);
    float after = chassis.getPosition().x;
    return new Step<>(observe(), after - before, Math.abs(chassis.getAngle()) > 2 || after > 40);
  }

  private float[] observe() {
    Vec2 position = chassis.getPosition();
    Vec2 velocity = chassis.getLinearVelocity();
    return new float[] {
      position.x,
      position.y,
      velocity.x,
      velocity.y,
      chassis.getAngle(),
      chassis.getAngularVelocity(),
      axles[0].getJointSpeed(),
      axles[1].getJointSpeed()
    };
  }

  @Override
  public int maxEpisodeSteps() {
    return 500;
  }
}
