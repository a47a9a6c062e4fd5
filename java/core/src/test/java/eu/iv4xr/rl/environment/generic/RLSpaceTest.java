package eu.iv4xr.rl.environment.generic;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class RLSpaceTest {
  private static final double INFINITY = Double.POSITIVE_INFINITY;
  private static final List<DType<?>> DTYPES =
      List.of(
          DType.BOOL,
          DType.INT8,
          DType.INT16,
          DType.INT32,
          DType.INT64,
          DType.UINT8,
          DType.UINT16,
          DType.UINT32,
          DType.UINT64,
          DType.FLOAT16,
          DType.FLOAT32,
          DType.FLOAT64);

  private record Pair(Integer z, float[] a) {}

  private static RLSpace<?> randomSpace(NumpyRandom random, int depth) {
    Supplier<RLSpace<?>> part = () -> randomSpace(random, depth - 1);
    int[] shape = random.ints(random.integers(3), 1, 4).toArray();
    return switch (random.integers(depth == 0 ? 5 : 11)) {
      case 0 ->
          RLSpace.box(
              DTYPES.get(random.integers(DTYPES.size())),
              random.nextBoolean() ? 0 : -INFINITY,
              random.nextBoolean() ? 1 : INFINITY,
              shape);
      case 1 -> RLSpace.discrete(random.integers(1, 9), random.integers(-9, 9));
      case 2 -> RLSpace.multiDiscrete(random.ints(3, 1, 9).toArray());
      case 3 -> RLSpace.multiBinary(2, random.integers(1, 4));
      case 4 -> random.nextBoolean() ? RLSpace.text(Integer.MAX_VALUE) : RLSpace.text(1, 4, "aé😀");
      case 5 -> RLSpace.<Object>tuple(List.of(part.get(), part.get()));
      case 6 -> RLSpace.<Object>dict(Map.of("z", part.get(), "a", part.get()));
      case 7 -> RLSpace.sequence(part.get());
      case 8 -> RLSpace.<Object>oneOf(List.of(part.get(), part.get()));
      case 9 -> RLSpace.graph(RLSpace.box(-1, 1, 2), RLSpace.discrete(3));
      default -> RLSpace.graph(RLSpace.discrete(3));
    };
  }

  private static <T> Optional<String> faultOfSample(RLSpace<T> space, NumpyRandom random) {
    return space.whyOutside(space.sample(random), false);
  }

  private static String fault(Optional<String> fault) {
    return fault.orElse("inside");
  }

  @Test
  void everyNestedSpaceContainsItsSamplesAndEqualsItsTwin() {
    for (int seed = 0; seed < 2000; seed++) {
      NumpyRandom random = new NumpyRandom(seed);
      RLSpace<?> space = randomSpace(random, 3);
      assertEquals(Optional.empty(), faultOfSample(space, random), "seed " + seed);
      assertFalse(space.contains(null));
      assertEquals(space, randomSpace(new NumpyRandom(seed), 3));
    }
  }

  @Test
  void samplesStayFiniteAndInsideAtTheEndsOfEachType() {
    NumpyRandom random = new NumpyRandom(0);
    for (RLSpace<?> space :
        List.of(
            RLSpace.box(DType.FLOAT64, -Double.MAX_VALUE, Double.MAX_VALUE, 99),
            RLSpace.box(0.1, 0.1, 99),
            RLSpace.discrete(1, Integer.MAX_VALUE),
            RLSpace.box(DType.UINT64, 0x1p63, INFINITY, 99))) {
      assertEquals(Optional.empty(), faultOfSample(space, random));
    }
  }

  @Test
  void aFaultNamesTheKeyTheElementAndTheValue() {
    RLSpace<Map<String, byte[]>> space =
        RLSpace.dict(Map.of("pixels", RLSpace.box(DType.UINT8, 0, 199, 2)));
    assertEquals(
        "key 'pixels': element 1 is 200, outside [0, 199]",
        fault(space.whyOutside(Map.of("pixels", new byte[] {0, (byte) 200}), false)));
    assertEquals(
        "key 'pixels': it has 1 elements, but shape [2] has 2",
        fault(space.whyOutside(Map.of("pixels", new byte[1]), false)));
    assertFalse(space.contains(Map.of("other", new byte[2])));
  }

  @Test
  void nanIsOutsideUnlessAllowed() {
    float[] nan = {Float.NaN};
    assertFalse(RLSpace.box(-INFINITY, INFINITY, 1).contains(nan));
    assertEquals(Optional.empty(), RLSpace.box(0, 1, 1).whyOutside(nan, true));
  }

  @Test
  void clippingMovesFiniteValuesOnly() {
    float[] value = {-3, 0.5f, 3};
    assertTrue(RLSpace.box(-1, 1, 3).clip(value));
    assertArrayEquals(new float[] {-1, 0.5f, 1}, value);
    assertFalse(RLSpace.box(-1, 1, 1).clip(new float[] {Float.POSITIVE_INFINITY}));
  }

  @Test
  void aRecordIsAssembledFromFieldsInAnyOrder() {
    DictSpace<Pair> space =
        RLSpace.dict(
            Pair.class,
            RLSpace.field("a", Pair::a, RLSpace.box(2, 2, 1)),
            RLSpace.field("z", Pair::z, RLSpace.discrete(1, 7)));
    Pair pair = space.sample(new NumpyRandom(0));
    assertEquals(7, pair.z());
    assertArrayEquals(new float[] {2}, pair.a());
  }

  @Test
  void impossibleSpacesAreRefused() {
    for (Executable make :
        List.<Executable>of(
            () -> RLSpace.discrete(0),
            () -> RLSpace.box(1, 0, 2),
            () -> RLSpace.box(DType.UINT8, -1, 3, 2),
            () -> RLSpace.box(0, 1, -2),
            () -> RLSpace.multiDiscrete(2, 0),
            () -> RLSpace.text(-1),
            () -> RLSpace.dict(Pair.class, RLSpace.field("z", Pair::z, RLSpace.discrete(1))))) {
      assertThrows(IllegalArgumentException.class, make);
    }
  }
}
