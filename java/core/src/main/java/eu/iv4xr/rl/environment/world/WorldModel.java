package eu.iv4xr.rl.environment.world;

import eu.iv4xr.rl.environment.generic.Immutable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The World Object Model: what an agent knows of a system at one moment. It never changes, so an
 * earlier model is always a true "before" for a reward.
 *
 * @param position the agent's, as are the velocity and the extent
 * @param extent half the agent's size along each axis
 * @param entities by id, in the order of their ids
 */
@Immutable
public record WorldModel(
    String agentId,
    Vec3 position,
    Vec3 velocity,
    Vec3 extent,
    long timestamp,
    Map<String, WorldEntity> entities) {
  /**
   * The outcome of a merge. Both lists are in the order of their ids.
   *
   * @param appeared entities that were unknown
   * @param changed known entities that now differ in more than their timestamps
   */
  public record Merge(WorldModel world, List<WorldEntity> appeared, List<Change> changed) {}

  /** One entity as it was known, and as it is now. */
  public record Change(WorldEntity before, WorldEntity after) {}

  public WorldModel {
    Objects.requireNonNull(agentId, "agentId");
    Objects.requireNonNull(position, "position");
    Objects.requireNonNull(velocity, "velocity");
    Objects.requireNonNull(extent, "extent");
    entities = WorldEntity.byId(entities.values());
  }

  /** An agent that is a point at rest, and sees nothing. */
  public static WorldModel of(String agentId, Vec3 position, long timestamp) {
    return new WorldModel(agentId, position, Vec3.ZERO, Vec3.ZERO, timestamp, Map.of());
  }

  public WorldModel withVelocity(Vec3 agentVelocity) {
    return new WorldModel(agentId, position, agentVelocity, extent, timestamp, entities);
  }

  public WorldModel withExtent(Vec3 halfSize) {
    return new WorldModel(agentId, position, velocity, halfSize, timestamp, entities);
  }

  /** With these entities added or replaced, and stamped with this model's time. */
  public WorldModel seeing(Collection<WorldEntity> visible) {
    Map<String, WorldEntity> all = new HashMap<>(entities);
    all.putAll(WorldEntity.byId(visible.stream().map(each -> each.seenAt(timestamp)).toList()));
    return withEntities(all);
  }

  /** Without an entity that is known to be gone. A merge cannot tell gone from out of sight. */
  public WorldModel without(String id) {
    Map<String, WorldEntity> rest = new HashMap<>(entities);
    rest.remove(id);
    return withEntities(rest);
  }

  /** The entity with this id, which must be known; {@link #entities} tells whether it is. */
  public WorldEntity entity(String id) {
    WorldEntity entity = entities.get(id);
    if (entity == null) {
      throw new IllegalArgumentException(
          "no entity has the id '" + id + "'; the ids are " + entities.keySet());
    }
    return entity;
  }

  public List<WorldEntity> ofType(String type) {
    return entities.values().stream().filter(entity -> entity.type().equals(type)).toList();
  }

  /** From the agent's centre to an entity's. */
  public double distanceTo(String id) {
    return position.distanceTo(entity(id).position());
  }

  /**
   * Takes in a newer, partial observation. Entities that it lacks are kept as they were last seen.
   * One that it has is replaced whole, with what it contains, unless the known one is newer.
   *
   * @throws IllegalArgumentException if the observation is older, or another agent's
   */
  public Merge merge(WorldModel observation) {
    if (observation.timestamp < timestamp || !observation.agentId.equals(agentId)) {
      throw new IllegalArgumentException(
          "cannot merge what '%s' saw at time %d into what '%s' knew at time %d; start a new model for a new agent or episode"
              .formatted(observation.agentId, observation.timestamp, agentId, timestamp));
    }
    Map<String, WorldEntity> all = new HashMap<>(entities);
    List<WorldEntity> appeared = new ArrayList<>();
    List<Change> changed = new ArrayList<>();
    for (WorldEntity seen : observation.entities.values()) {
      WorldEntity known = entities.get(seen.id());
      if (known == null) {
        appeared.add(seen);
      } else if (seen.timestamp() < known.timestamp()) {
        continue;
      } else if (!seen.hasSameState(known)) {
        changed.add(new Change(known, seen));
      }
      all.put(seen.id(), seen);
    }
    return new Merge(observation.withEntities(all), List.copyOf(appeared), List.copyOf(changed));
  }

  private WorldModel withEntities(Map<String, WorldEntity> others) {
    return new WorldModel(agentId, position, velocity, extent, timestamp, others);
  }
}
