package eu.iv4xr.rl.environment.testing.episodes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ActionFormTest {
  private static final RLSpace<Map<String, Object>> EVERY =
      RLSpace.<Object>dict(
          Map.of(
              "bytes", RLSpace.box(DType.UINT8, 3, 250, 2),
              "longs", RLSpace.box(DType.UINT64, 0, Double.POSITIVE_INFINITY, 1),
              "reals", RLSpace.box(-0.1, Double.POSITIVE_INFINITY, 2),
              "text", RLSpace.text(2, 5, "xé😀"),
              "pair", RLSpace.tuple(List.of(RLSpace.multiBinary(2), RLSpace.multiDiscrete(2, 3))),
              "list", RLSpace.sequence(RLSpace.discrete(3, 5)),
              "either", RLSpace.oneOf(List.of(RLSpace.discrete(2), RLSpace.text(3))),
              "graph", RLSpace.graph(RLSpace.box(0, 1, 2), RLSpace.discrete(2))));

  private final ActionForm<Map<String, Object>> form = new ActionForm<>(EVERY);
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void anActionSurvivesEncoding() {
    for (int i = 0; i < 200; i++) {
      Object plain = form.encode(EVERY.sample(random));
      assertEquals(plain, form.fit(plain));
      assertEquals(plain, form.encode(form.decode(plain)));
    }
  }

  @Test
  void anyDataFitsIntoTheSpace() {
    for (int i = 0; i < 500; i++) {
      assertEquals(Optional.empty(), EVERY.whyOutside(form.decode(form.fit(junk(4))), false));
    }
  }

  private Object junk(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 12)) {
      case 0 -> (Object) (random.nextLong() >> random.nextInt(64));
      case 1 -> (Object) Double.longBitsToDouble(random.nextLong());
      case 2 -> "x\ud83dy😀é".substring(random.nextInt(6));
      default -> Stream.generate(() -> junk(depth - 1)).limit(random.nextInt(9)).toList();
    };
  }

  @Test
  void anElementWithNoFlagSetTakesAnyValue() {
    ActionForm<int[]> pair = new ActionForm<>(RLSpace.multiDiscrete(2, 2));
    boolean[] mask = {false, false, false, true};
    assertTrue(pair.allows(mask, List.of(0L, 1L)));
    assertFalse(pair.allows(mask, List.of(0L, 0L)));
  }

  @Test
  void shrinkingLowersAKeyThatTwoStepsShare() {
    Shrinker.Judge twice =
        each -> {
          Set<Object> seen = new HashSet<>();
          for (int i = 0; i < each.length(); i++) {
            if (each.actions().get(i) instanceof Long key && key > 9 && !seen.add(key)) {
              return each.with(each.actions().subList(0, i + 1));
            }
          }
          return null;
        };
    Episode failing = new Episode(0, List.of(4L, 9071L, 12L, 500L, 9071L));
    assertEquals(
        List.of(10L, 10L),
        new Shrinker(failing, twice, () -> true, better -> {}).shrink().actions());
  }
}
