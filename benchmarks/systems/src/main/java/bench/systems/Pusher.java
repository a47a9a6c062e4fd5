package bench.systems;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import org.ode4j.math.DVector3C;
import org.ode4j.ode.DBody;
import org.ode4j.ode.DContact;
import org.ode4j.ode.DContactBuffer;
import org.ode4j.ode.DGeom;
import org.ode4j.ode.DJointGroup;
import org.ode4j.ode.DMass;
import org.ode4j.ode.DSpace;
import org.ode4j.ode.DWorld;
import org.ode4j.ode.OdeConstants;
import org.ode4j.ode.OdeHelper;
import org.ode4j.ode.OdeMath;

/** ode4j: roll a ball so that it pushes three crates away. A step is one frame. */
public class Pusher extends RLEnvironment<float[], Integer> {
  private static final int CRATES = 3;
  private static final int MAX_CONTACTS = 4;
  private static final double FORCE = 40;

  static {
    OdeHelper.initODE2(0);
  }

  private final DBody[] bodies = new DBody[1 + CRATES];
  private final DJointGroup contacts = OdeHelper.createJointGroup();
  private DWorld world;
  private DSpace space;

  public Pusher() {
    super(RLSpace.box(-1000, 1000, 6 * (1 + CRATES)), RLSpace.discrete(4));
  }

  @Override
  public float[] reset(ResetOptions options) {
    close();
    // The solver shuffles its constraints with this generator, of which ode4j has only one.
    OdeMath.dRandSetSeed(random().integers(Integer.MAX_VALUE));
    world = OdeHelper.createWorld();
    world.setGravity(0, 0, -9.81);
    space = OdeHelper.createSimpleSpace();
    OdeHelper.createPlane(space, 0, 0, 1, 0);
    DMass mass = OdeHelper.createMass();
    mass.setSphereTotal(2, 0.4);
    bodies[0] = add(OdeHelper.createSphere(space, 0.4), mass, 0, 0);
    mass.setBoxTotal(1, 0.8, 0.8, 0.8);
    for (int i = 1; i <= CRATES; i++) {
      double angle = 2 * Math.PI * i / CRATES + random().uniform(-0.3, 0.3);
      DGeom crate = OdeHelper.createBox(space, 0.8, 0.8, 0.8);
      bodies[i] = add(crate, mass, 1.2 * Math.cos(angle), 1.2 * Math.sin(angle));
    }
    return observe();
  }

  private DBody add(DGeom shape, DMass mass, double x, double y) {
    DBody body = OdeHelper.createBody(world);
    body.setMass(mass);
    body.setPosition(x, y, 0.4);
    shape.setBody(body);
    return body;
  }

  @Override
  public Step<float[]> step(Integer action) {
    double before = spread();
    double force = action % 2 == 0 ? FORCE : -FORCE;
    bodies[0].addForce(action < 2 ? force : 0, action < 2 ? 0 : force, 0);
    space.collide(null, (data, first, second) -> touch(first, second));
    world.quickStep(1 / 60.0);
    contacts.empty();
    return new Step<>(observe(), spread() - before, bodies[0].getPosition().length() > 5);
  }

  private void touch(DGeom first, DGeom second) {
    DContactBuffer buffer = new DContactBuffer(MAX_CONTACTS);
    int count = OdeHelper.collide(first, second, MAX_CONTACTS, buffer.getGeomBuffer());
    for (int i = 0; i < count; i++) {
      DContact contact = buffer.get(i);
      contact.surface.mode = OdeConstants.dContactApprox1;
      contact.surface.mu = 0.5;
      OdeHelper.createContactJoint(world, contacts, contact)
          .attach(first.getBody(), second.getBody());
    }
  }

  private double spread() {
    double sum = 0;
    for (int i = 1; i <= CRATES; i++) {
      sum += bodies[i].getPosition().length();
    }
    return sum;
  }

  private float[] observe() {
    float[] observation = new float[6 * bodies.length];
    for (int i = 0; i < bodies.length; i++) {
      DVector3C position = bodies[i].getPosition();
      DVector3C velocity = bodies[i].getLinearVel();
      for (int axis = 0; axis < 3; axis++) {
        observation[6 * i + axis] = (float) position.get(axis);
        observation[6 * i + 3 + axis] = (float) velocity.get(axis);
      }
    }
    return observation;
  }

  @Override
  public int maxEpisodeSteps() {
    return 300;
  }

  @Override
  public void close() {
    if (world != null) {
      space.destroy();
      world.destroy();
      world = null;
    }
  }

  /** Takes turns at ode4j's one generator, which keeps instances apart on a single thread. */
  public static final class OwnSeed extends Pusher {
    private long seed;

    @Override
    public float[] reset(ResetOptions options) {
      float[] observation = super.reset(options);
      seed = OdeMath.dRandGetSeed();
      return observation;
    }

    @Override
    public Step<float[]> step(Integer action) {
      OdeMath.dRandSetSeed(seed);
      Step<float[]> step = super.step(action);
      seed = OdeMath.dRandGetSeed();
      return step;
    }
  }
}
