package eu.iv4xr.rl.environment.world;

import eu.iv4xr.rl.environment.generic.Immutable;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * A thing in a world, as it was last seen.
 *
 * @param dynamic whether it can move or change
 * @param timestamp when it was last seen
 * @param position of its centre
 * @param extent half its size along each axis
 * @param properties booleans, numbers, strings, enums, vectors, and lists of those
 * @param entities what it contains, by id
 */
@Immutable
public record WorldEntity(
    String id,
    String type,
    boolean dynamic,
    long timestamp,
    Vec3 position,
    Vec3 extent,
    Vec3 velocity,
    Map<String, Object> properties,
    Map<String, WorldEntity> entities) {
  private static final Set<Class<?>> VALUES =
      Set.of(
          Boolean.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          String.class,
          Vec3.class);

  public WorldEntity {
    Objects.requireNonNull(id, "id");
    Objects.requireNonNull(type, "type");
    Objects.requireNonNull(position, "position");
    Objects.requireNonNull(extent, "extent");
    Objects.requireNonNull(velocity, "velocity");
    Map<String, Object> fixed = new TreeMap<>();
    properties.forEach((name, value) -> fixed.put(name, frozen(name, value)));
    properties = Collections.unmodifiableMap(fixed);
    entities = byId(entities.values());
  }

  /** A point that stays as it is. */
  public static WorldEntity fixed(String id, String type, Vec3 position) {
    return new WorldEntity(id, type, false, 0, position, Vec3.ZERO, Vec3.ZERO, Map.of(), Map.of());
  }

  /** A point that can move or change. */
  public static WorldEntity moving(String id, String type, Vec3 position, Vec3 velocity) {
    return new WorldEntity(id, type, true, 0, position, Vec3.ZERO, velocity, Map.of(), Map.of());
  }

  public WorldEntity withExtent(Vec3 halfSize) {
    return new WorldEntity(
        id, type, dynamic, timestamp, position, halfSize, velocity, properties, entities);
  }

  public WorldEntity withProperty(String name, Object value) {
    Map<String, Object> more = new HashMap<>(properties);
    more.put(name, value);
    return new WorldEntity(
        id, type, dynamic, timestamp, position, extent, velocity, more, entities);
  }

  /** With these as its nested entities. */
  public WorldEntity containing(Collection<WorldEntity> nested) {
    return new WorldEntity(
        id, type, dynamic, timestamp, position, extent, velocity, properties, byId(nested));
  }

  /** With this timestamp on it and on all that it contains. */
  public WorldEntity seenAt(long time) {
    return new WorldEntity(
        id,
        type,
        dynamic,
        time,
        position,
        extent,
        velocity,
        properties,
        entities.isEmpty()
            ? entities
            : byId(entities.values().stream().map(each -> each.seenAt(time)).toList()));
  }

  /** A numeric property, or a boolean one as 0 or 1. */
  public double number(String name) {
    Object value = properties.get(name);
    if (value instanceof Number number) {
      return number.doubleValue();
    } else if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    throw new IllegalArgumentException(
        "entity '" + id + "' has no number named '" + name + "'; its properties are " + properties);
  }

  /** Whether the two differ in nothing but timestamps. */
  public boolean hasSameState(WorldEntity other) {
    return seenAt(0).equals(other.seenAt(0));
  }

  static Map<String, WorldEntity> byId(Collection<WorldEntity> entities) {
    if (entities.isEmpty()) {
      return Map.of();
    }
    Map<String, WorldEntity> byId = new TreeMap<>();
    for (WorldEntity entity : entities) {
      if (byId.put(entity.id, entity) != null) {
        throw new IllegalArgumentException("two entities have the id '" + entity.id + "'");
      }
    }
    return Collections.unmodifiableMap(byId);
  }

  private static Object frozen(String name, Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> frozen(name, item)).toList();
    } else if (value instanceof Enum<?> || (value != null && VALUES.contains(value.getClass()))) {
      return value;
    }
    throw new IllegalArgumentException(
        "property '"
            + name
            + "' is "
            + (value == null ? "null" : "a " + value.getClass().getSimpleName())
            + ". A model must not change with the system, so use a boolean, number, String, enum, Vec3 or a List of those");
  }
}
