package eu.iv4xr.rl.environment.world;

/** A point, a direction or a size. A flat world leaves z at 0. */
public record Vec3(double x, double y, double z) {
  public static final Vec3 ZERO = new Vec3(0, 0, 0);

  public Vec3 {
    // Adding zero turns -0.0 into 0.0, which a record would otherwise tell apart.
    x += 0.0;
    y += 0.0;
    z += 0.0;
  }

  public Vec3(double x, double y) {
    this(x, y, 0);
  }

  public Vec3 minus(Vec3 other) {
    return new Vec3(x - other.x, y - other.y, z - other.z);
  }

  public double length() {
    return Math.sqrt(x * x + y * y + z * z);
  }

  public double distanceTo(Vec3 other) {
    return minus(other).length();
  }
}
