package eu.iv4xr.rl.environment.world;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorldModelTest {
  private static WorldEntity at(String id, String type, double x, double y) {
    return WorldEntity.fixed(id, type, new Vec3(x, y));
  }

  private static WorldModel seen(long time, WorldEntity... entities) {
    return WorldModel.of("me", new Vec3(1, 1), time).seeing(List.of(entities));
  }

  @Test
  void aMergeKeepsWhatIsOutOfSightAndReportsWhatChanged() {
    WorldEntity door = at("door", "door", 0, 0).withProperty("open", false);
    WorldEntity chest = at("chest", "chest", 2, 2).containing(List.of(at("key", "key", 2, 2)));
    WorldModel known = seen(1, door, chest, at("rock", "rock", 9, 9));
    WorldModel.Merge merge =
        known.merge(seen(2, door.withProperty("open", true), chest, at("coin", "coin", 3, 3)));
    assertEquals(
        List.of("chest", "coin", "door", "rock"), List.copyOf(merge.world().entities().keySet()));
    assertEquals(
        List.of(2L, 2L, 2L, 1L),
        merge.world().entities().values().stream().map(WorldEntity::timestamp).toList());
    assertEquals(List.of(merge.world().entity("coin")), merge.appeared());
    assertEquals(
        List.of(new WorldModel.Change(known.entity("door"), merge.world().entity("door"))),
        merge.changed());
    assertEquals(0, known.entity("door").number("open"));
    assertEquals(List.of(), merge.world().without("coin").ofType("coin"));
  }

  @Test
  void aChangeInsideAnEntityIsAChangeOfThatEntity() {
    WorldEntity chest = at("chest", "chest", 2, 2);
    assertEquals(
        1,
        seen(1, chest.containing(List.of(at("key", "key", 2, 2))))
            .merge(seen(2, chest))
            .changed()
            .size());
  }

  @Test
  void anOlderObservationARepeatedIdAndAMutablePropertyAreRefused() {
    assertThrows(IllegalArgumentException.class, () -> seen(2).merge(seen(1)));
    assertThrows(
        IllegalArgumentException.class, () -> seen(1, at("a", "t", 0, 0), at("a", "t", 1, 1)));
    assertThrows(
        IllegalArgumentException.class, () -> at("a", "t", 0, 0).withProperty("cells", new int[1]));
  }

  @Test
  void theNearestComeFirstWithTiesByIdAndTheRestIsPadding() {
    WorldModel world =
        seen(
            0,
            at("z", "coin", 2, 1),
            at("far", "foe", 1, 6).withProperty("hp", 3),
            at("a", "coin", 0, 1),
            at("me", "foe", 1, 1),
            at("w", "wall", 1, 1));
    NearestEntities nearest = new NearestEntities(4, List.of("coin", "foe"), List.of("hp"));
    NearestEntities.Rows rows = nearest.observe(world);
    assertArrayEquals(
        Arrays.copyOf(
            new float[] {
              -1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 5, 0, 0, 0, 0, 0, 1, 3
            },
            36),
        rows.features());
    assertArrayEquals(new boolean[] {true, true, true, false}, rows.mask());
    assertTrue(
        nearest.space().contains(rows)
            && nearest.flat().space().contains(nearest.flat().observe(world)));
    assertArrayEquals(
        new float[] {1, 1, 1, 0}, Arrays.copyOfRange(nearest.flat().observe(world), 36, 40));
  }

  @Test
  void aGridMarksTheCellsThatEachTypeOverlaps() {
    WorldModel world =
        seen(
            0,
            at("c", "coin", 2, 0),
            at("gone", "coin", -1e30, 1),
            at("w", "wall", 0, 2).withExtent(new Vec3(1.5, 0.5)));
    OccupancyGrid grid = new OccupancyGrid(List.of("coin", "wall"), 3, 3, 1);
    assertArrayEquals(
        new float[] {0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0}, grid.observe(world));
    assertEquals(1, grid.centredOn(new Vec3(2, 0)).observe(world)[4]);
    assertEquals(1, grid.in(OccupancyGrid.Plane.XZ).observe(world)[5]);
  }
}
