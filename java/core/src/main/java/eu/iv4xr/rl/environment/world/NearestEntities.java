package eu.iv4xr.rl.environment.world;

import eu.iv4xr.rl.environment.generic.RLObservation;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Observes the k entities nearest to the agent, nearest first and equally near ones by id. A row is
 * an entity's position and velocity relative to the agent's (six numbers), its type one-hot, and
 * then the chosen properties. Unused rows are zero. The agent's own entity is left out.
 *
 * @param types the types to observe; all others are left out
 * @param properties numeric or boolean properties to add; 0 where an entity lacks one
 */
public record NearestEntities(int k, List<String> types, List<String> properties)
    implements RLObservation<WorldModel, NearestEntities.Rows> {
  private static final int MOTION = 6;

  /**
   * @param features k rows, one after another
   * @param mask which rows hold an entity
   */
  public record Rows(float[] features, boolean[] mask) {}

  private record Neighbour(WorldEntity entity, double distance) {}

  public NearestEntities {
    types = List.copyOf(types);
    properties = List.copyOf(properties);
    if (k < 1 || types.isEmpty()) {
      throw new IllegalArgumentException(
          "k is " + k + " and the types are " + types + "; at least one of each is needed");
    }
  }

  public NearestEntities(int k, List<String> types) {
    this(k, types, List.of());
  }

  @Override
  public RLSpace<Rows> space() {
    return RLSpace.dict(
        Rows.class,
        RLSpace.field(
            "features", Rows::features, RLSpace.box(-Float.MAX_VALUE, Float.MAX_VALUE, k, width())),
        RLSpace.field("mask", Rows::mask, RLSpace.multiBinary(k)));
  }

  @Override
  public Rows observe(WorldModel world) {
    List<Neighbour> neighbours = new ArrayList<>();
    for (WorldEntity entity : world.entities().values()) {
      if (types.contains(entity.type()) && !entity.id().equals(world.agentId())) {
        neighbours.add(new Neighbour(entity, entity.position().distanceTo(world.position())));
      }
    }
    // The sort is stable, and a model lists its entities by id.
    neighbours.sort(Comparator.comparingDouble(Neighbour::distance));
    Rows rows = new Rows(new float[k * width()], new boolean[k]);
    for (int row = 0; row < Math.min(k, neighbours.size()); row++) {
      describe(neighbours.get(row).entity(), world, rows.features(), row * width());
      rows.mask()[row] = true;
    }
    return rows;
  }

  /** The same as one vector: all the rows, then the mask as 0 or 1. */
  public RLObservation<WorldModel, float[]> flat() {
    int size = k * width();
    return RLObservation.of(
        RLSpace.box(-Float.MAX_VALUE, Float.MAX_VALUE, size + k),
        world -> {
          Rows rows = observe(world);
          float[] vector = Arrays.copyOf(rows.features(), size + k);
          for (int row = 0; row < k; row++) {
            vector[size + row] = rows.mask()[row] ? 1 : 0;
          }
          return vector;
        });
  }

  private void describe(WorldEntity entity, WorldModel world, float[] features, int at) {
    put(entity.position().minus(world.position()), features, at);
    put(entity.velocity().minus(world.velocity()), features, at + 3);
    features[at + MOTION + types.indexOf(entity.type())] = 1;
    for (int i = 0; i < properties.size(); i++) {
      if (entity.properties().containsKey(properties.get(i))) {
        features[at + MOTION + types.size() + i] = (float) entity.number(properties.get(i));
      }
    }
  }

  private static void put(Vec3 vector, float[] features, int at) {
    features[at] = (float) vector.x();
    features[at + 1] = (float) vector.y();
    features[at + 2] = (float) vector.z();
  }

  private int width() {
    return MOTION + types.size() + properties.size();
  }
}
