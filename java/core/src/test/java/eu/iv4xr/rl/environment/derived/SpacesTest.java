package eu.iv4xr.rl.environment.derived;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.DictSpace;
import eu.iv4xr.rl.environment.generic.Field;
import eu.iv4xr.rl.environment.generic.MappedSpace;
import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class SpacesTest {
  private enum Heading {
    NORTH,
    EAST,
    SOUTH
  }

  private record Point(@Range(min = -1, max = 1) double x, float y) {}

  private record Ship(
      Point at,
      Heading heading,
      boolean docked,
      @Range(min = 1, max = 4) int crew,
      @Size(2) @Range(min = 0, max = 255) byte[] lamps) {}

  private sealed interface Command permits Wait, Turn, Load, Gear {}

  private record Wait() implements Command {}

  private record Turn(Heading to) implements Command {}

  private record Load(@Range(min = 1, max = 2) long crates, boolean fragile) implements Command {}

  private enum Gear implements Command {
    BACK
  }

  private record Everything(
      Ship ship,
      Command last,
      @Size({2, 3}) @Range(min = 0, max = 9) int[][] grid,
      @Size({2, 2}) Heading[][] winds,
      @Size(3) boolean[] flags,
      @Size(2) Point[] buoys,
      @Size(2) Short[] boxed,
      Long ticks,
      Boolean maybe,
      @Size({2, 2}) double[] matrix,
      @Range(min = 0, max = 200) byte level) {}

  private record Note(@Size(5) String text, List<Point> path, @Size({2, 4}) String[] tags) {}

  private record Pad(
      Heading heading, boolean fire, @Size(2) @Range(min = -1, max = 1) int[] sticks) {}

  private record Thrust(
      @Range(min = 0, max = 0.1) double power, @Range(min = 0, max = 3) int gear) {}

  private record Board(@Size({2, 2}) int[][] cells) {}

  private record Unsized(int[] cells) {}

  private record Holder(Unsized inner) {}

  private record Chain(Chain next) {}

  private record Halves(@Range(min = 0.5, max = 2) int n) {}

  private record Huge(@Range(min = 0, max = 999) int a, @Range(min = 0, max = 999) int b) {}

  private static Ship ship(double x) {
    return new Ship(new Point(x, 7), Heading.EAST, true, 3, new byte[] {1, (byte) 200});
  }

  private static <T> Object encode(RLSpace<T> space, T value) {
    return ((MappedSpace<?, T>) space).encode().apply(value);
  }

  @SuppressWarnings("unchecked")
  private static <T> T decode(RLSpace<T> space, Object value) {
    return ((MappedSpace<Object, T>) space).decode().apply(value);
  }

  private static RLSpace<?> base(RLSpace<?> space) {
    return ((MappedSpace<?, ?>) space).base();
  }

  private static void assertRefused(String start, Executable derive) {
    String message = assertThrows(IllegalArgumentException.class, derive).getMessage();
    assertTrue(message.startsWith(start), message);
  }

  @Test
  void aRecordIsADictOfItsComponentsInOrder() {
    List<Field<Ship, ?>> fields = ((DictSpace<Ship>) Spaces.of(Ship.class)).fields();
    assertEquals(
        List.of("at", "heading", "docked", "crew", "lamps"),
        fields.stream().map(Field::name).toList());
    assertEquals(
        List.of(
            RLSpace.discrete(3),
            RLSpace.discrete(2),
            RLSpace.discrete(4, 1),
            RLSpace.box(DType.UINT8, 0, 255, 2)),
        fields.stream().skip(1).map(Field::space).toList());
    assertEquals(
        List.of(1, 1, 3),
        fields.subList(1, 4).stream().map(field -> field.getter().apply(ship(0))).toList());
  }

  @Test
  void aFlatObservationHoldsNumbersFlagsAndOneHotChoices() {
    assertArrayEquals(
        new float[] {0.5f, 7, 0, 1, 0, 1, 3, 1, 200},
        (float[]) encode(Spaces.flatObservation(Ship.class), ship(0.5)));
    assertArrayEquals(
        new float[] {0, 0, 1, 0, 0, 0, 0, 2, 1, 0},
        (float[]) encode(Spaces.flatObservation(Command.class), new Load(2, true)));
  }

  @Test
  void samplesOfEitherFormAreInsideBothAndSurviveTheRoundTrip() {
    NumpyRandom random = new NumpyRandom(0);
    RLSpace<Everything> structured = Spaces.of(Everything.class);
    RLSpace<Everything> flat = Spaces.flatObservation(Everything.class);
    for (int i = 0; i < 200; i++) {
      Everything value = (i % 2 == 0 ? structured : flat).sample(random);
      assertEquals(Optional.empty(), structured.whyOutside(value, false));
      assertEquals(Optional.empty(), flat.whyOutside(value, false));
      Everything back = decode(flat, encode(flat, value));
      assertArrayEquals((float[]) encode(flat, value), (float[]) encode(flat, back));
      DictSpace<Everything> dict = (DictSpace<Everything>) structured;
      Everything rebuilt =
          dict.assembler()
              .apply(dict.fields().stream().map(field -> field.getter().apply(value)).toArray());
      assertArrayEquals((float[]) encode(flat, value), (float[]) encode(flat, rebuilt));
      assertTrue(Spaces.of(Note.class).contains(Spaces.of(Note.class).sample(random)));
    }
  }

  @Test
  void finiteCommandsAreOneDiscreteSpaceWithAMask() {
    assertEquals(RLSpace.discrete(9), base(Spaces.flatAction(Command.class)));
    assertEquals(
        List.of(new Wait(), new Turn(Heading.NORTH), new Load(1, true), Gear.BACK),
        Stream.of(0, 1, 5, 8).map(i -> decode(Spaces.flatAction(Command.class), i)).toList());
    assertArrayEquals(
        new boolean[] {true, false, true},
        Spaces.mask(Heading.class, heading -> heading != Heading.EAST));
  }

  @Test
  void aRecordOfFinitePartsIsMultiDiscrete() {
    assertEquals(RLSpace.multiDiscrete(3, 2, 3, 3), base(Spaces.flatAction(Pad.class)));
    Pad pad = decode(Spaces.flatAction(Pad.class), new int[] {2, 1, 0, 2});
    assertTrue(pad.heading() == Heading.SOUTH && pad.fire());
    assertArrayEquals(new int[] {-1, 1}, pad.sticks());
  }

  @Test
  void aContinuousActionIsRoundedAndNeverPassesItsRange() {
    assertEquals(
        new Thrust(0.1, 2), decode(Spaces.flatAction(Thrust.class), new float[] {0.1f, 1.6f}));
  }

  @Test
  void aValueOutsideIsNamedByItsKeyInEveryForm() {
    for (RLSpace<Ship> space : List.of(Spaces.of(Ship.class), Spaces.flatObservation(Ship.class))) {
      assertEquals(
          Optional.of("key 'at': key 'x': element 0 is 2.0, outside [-1.0, 1.0]"),
          space.whyOutside(ship(2), false));
      assertEquals(
          Optional.of("key 'heading': it is null"),
          space.whyOutside(new Ship(new Point(0, 0), null, true, 1, new byte[2]), false));
    }
    assertTrue(
        Spaces.flatObservation(Board.class)
            .whyOutside(new Board(new int[2][3]), false)
            .orElseThrow()
            .startsWith("key 'cells'"));
    assertFalse(Spaces.flatAction(Command.class).contains(new Load((1L << 32) + 1, true)));
    assertFalse(Spaces.of(Command.class).contains(new Load((1L << 32) + 1, true)));
  }

  @Test
  void aClassGivesTheSameSpaceEachTime() {
    assertSame(Spaces.of(Ship.class), Spaces.of(Ship.class));
    assertSame(Spaces.flatObservation(Ship.class), Spaces.flatObservation(Ship.class));
    assertSame(Spaces.flatAction(Pad.class), Spaces.flatAction(Pad.class));
  }

  @Test
  void aTypeWithNoSpaceIsRefusedByComponent() {
    assertRefused("Holder.inner.cells needs @Size", () -> Spaces.of(Holder.class));
    assertRefused("Chain.next contains Chain again", () -> Spaces.of(Chain.class));
    assertRefused("Halves.n has a @Range that does not fit", () -> Spaces.of(Halves.class));
    assertRefused("Thread has type", () -> Spaces.of(Thread.class));
    assertRefused("a String has no fixed size", () -> Spaces.flatObservation(Note.class));
    assertRefused("Point has an unbounded number", () -> Spaces.flatAction(Point.class));
    assertRefused("a Huge has 1000000 values", () -> Spaces.discrete(Huge.class));
  }
}
