package eu.iv4xr.rl.environment.world;

import eu.iv4xr.rl.environment.generic.RLObservation;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.List;
import java.util.Optional;

/**
 * Observes a float32 grid of shape (types, rows, columns), with 1 in each cell that an entity of
 * that type overlaps. Columns run along x, and rows along the plane's other axis. A cell includes
 * its lower edges, and an entity that only touches a cell does not occupy it.
 *
 * @param centre the middle of the grid; if empty, the grid follows the agent
 */
public record OccupancyGrid(
    List<String> types, int rows, int columns, double cellSize, Plane plane, Optional<Vec3> centre)
    implements RLObservation<WorldModel, float[]> {
  /** The two axes that the grid spans. */
  public enum Plane {
    XY,
    XZ
  }

  private record Span(int first, int end) {}

  public OccupancyGrid {
    types = List.copyOf(types);
    if (types.isEmpty() || rows < 1 || columns < 1 || !(cellSize > 0)) {
      throw new IllegalArgumentException(
          "a grid needs a type and positive sizes, not %s in %d x %d cells of %s"
              .formatted(types, rows, columns, cellSize));
    }
  }

  /** A grid in the XY plane that follows the agent. */
  public OccupancyGrid(List<String> types, int rows, int columns, double cellSize) {
    this(types, rows, columns, cellSize, Plane.XY, Optional.empty());
  }

  public OccupancyGrid centredOn(Vec3 point) {
    return new OccupancyGrid(types, rows, columns, cellSize, plane, Optional.of(point));
  }

  public OccupancyGrid in(Plane other) {
    return new OccupancyGrid(types, rows, columns, cellSize, other, centre);
  }

  @Override
  public RLSpace<float[]> space() {
    return RLSpace.box(0, 1, types.size(), rows, columns);
  }

  @Override
  public float[] observe(WorldModel world) {
    float[] grid = new float[types.size() * rows * columns];
    for (WorldEntity entity : world.entities().values()) {
      int layer = types.indexOf(entity.type());
      if (layer >= 0) {
        Vec3 offset = entity.position().minus(centre.orElse(world.position()));
        Span across = span(offset.x(), entity.extent().x(), columns);
        Span along = span(secondAxis(offset), secondAxis(entity.extent()), rows);
        for (int row = along.first(); row < along.end(); row++) {
          for (int column = across.first(); column < across.end(); column++) {
            grid[(layer * rows + row) * columns + column] = 1;
          }
        }
      }
    }
    return grid;
  }

  private double secondAxis(Vec3 vector) {
    return plane == Plane.XY ? vector.y() : vector.z();
  }

  private Span span(double offset, double extent, int cells) {
    double first = Math.floor((offset - extent) / cellSize + cells / 2.0);
    double end = Math.max(first + 1, Math.ceil((offset + extent) / cellSize + cells / 2.0));
    return new Span((int) Math.max(0, first), (int) Math.min(cells, end));
  }
}
