package drone;

import eu.iv4xr.rl.environment.world.Vec3;
import eu.iv4xr.rl.environment.world.WorldEntity;
import eu.iv4xr.rl.environment.world.WorldModel;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.dyn4j.dynamics.Body;
import org.dyn4j.geometry.Geometry;
import org.dyn4j.geometry.MassType;
import org.dyn4j.geometry.Vector2;
import org.dyn4j.world.World;

/** A dyn4j scene: a walled room with a drone, a beacon and bouncing balls. In SI units. */
final class Hangar {
  static final double HALF_WIDTH = 6;
  static final double HALF_HEIGHT = 4;

  private static final double DRONE_RADIUS = 0.35;
  private static final double BALL_RADIUS = 0.45;
  private static final int BALLS = 3;

  private final World<Body> world = new World<>();
  private final List<Body> balls = new ArrayList<>();
  private final Body drone;
  private final Vec3 beacon;
  private long ticks;

  Hangar(RandomGenerator random) {
    for (int side : new int[] {-1, 1}) {
      addWall(side * (HALF_WIDTH + 1), 0, 2, 2 * HALF_HEIGHT);
      addWall(0, side * (HALF_HEIGHT + 1), 2 * HALF_WIDTH + 4, 2);
    }
    drone = addDisc(DRONE_RADIUS, 1, 0.2, somewhere(random));
    drone.setLinearDamping(1);
    for (int i = 0; i < BALLS; i++) {
      Body ball = addDisc(BALL_RADIUS, 1, 1, somewhere(random));
      ball.setLinearVelocity(random.nextDouble(-4, 4), 0);
      balls.add(ball);
    }
    beacon = vector(somewhere(random));
  }

  /** Pushes the drone for three of dyn4j's ticks, a twentieth of a second. */
  void fly(Vector2 force) {
    for (int i = 0; i < 3; i++, ticks++) {
      drone.applyForce(force.copy());
      world.step(1);
    }
  }

  WorldModel model() {
    List<WorldEntity> entities = new ArrayList<>();
    entities.add(WorldEntity.fixed("beacon", "beacon", beacon));
    for (int i = 0; i < BALLS; i++) {
      Vec3 position = vector(balls.get(i).getWorldCenter());
      Vec3 velocity = vector(balls.get(i).getLinearVelocity());
      entities.add(
          WorldEntity.moving("ball " + i, "ball", position, velocity)
              .withExtent(new Vec3(BALL_RADIUS, BALL_RADIUS)));
    }
    return WorldModel.of("drone", vector(drone.getWorldCenter()), ticks)
        .withVelocity(vector(drone.getLinearVelocity()))
        .withExtent(new Vec3(DRONE_RADIUS, DRONE_RADIUS))
        .seeing(entities);
  }

  private void addWall(double x, double y, double width, double height) {
    Body wall = new Body();
    wall.addFixture(Geometry.createRectangle(width, height));
    wall.setMass(MassType.INFINITE);
    wall.translate(x, y);
    world.addBody(wall);
  }

  private Body addDisc(double radius, double mass, double bounce, Vector2 position) {
    Body disc = new Body();
    disc.addFixture(Geometry.createCircle(radius), mass / (Math.PI * radius * radius), 0, bounce);
    disc.setMass(MassType.NORMAL);
    disc.setAtRestDetectionEnabled(false);
    disc.translate(position);
    world.addBody(disc);
    return disc;
  }

  private static Vector2 somewhere(RandomGenerator random) {
    return new Vector2(
        random.nextDouble(-1, 1) * (HALF_WIDTH - 1), random.nextDouble(-1, 1) * (HALF_HEIGHT - 1));
  }

  private static Vec3 vector(Vector2 v) {
    return new Vec3(v.x, v.y);
  }
}
