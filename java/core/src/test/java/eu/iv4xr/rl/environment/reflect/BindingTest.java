package eu.iv4xr.rl.environment.reflect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BindingTest {
  private enum Level {
    EASY,
    HARD
  }

  private record Inner(boolean on) {}

  private record Config(
      int tillCount,
      double rate,
      Level level,
      List<Long> ids,
      int[][] board,
      Optional<Inner> inner) {
    Config {
      if (rate < 0) {
        throw new ArithmeticException("negative rate");
      }
    }

    @SuppressWarnings("unused")
    Config() {
      this(3, 0.5, Level.EASY, List.of(), new int[0][], Optional.empty());
    }
  }

  private static String refusal(Class<?> type, Map<String, ?> values) {
    return assertThrows(IllegalArgumentException.class, () -> Binding.toRecord(type, values))
        .getMessage();
  }

  @Test
  void givenKeysGetTheirTypesAndTheRestKeepTheirDefaults() {
    Config config =
        Binding.toRecord(
            Config.class,
            Map.of(
                "till_count",
                7L,
                "level",
                "hard",
                "ids",
                List.of(1, 2.0),
                "board",
                List.of(List.of(4L)),
                "inner",
                Map.of("on", true)));
    assertEquals(
        List.of(7, 0.5, Level.HARD, List.of(1L, 2L), 4, Optional.of(new Inner(true))),
        List.of(
            config.tillCount(),
            config.rate(),
            config.level(),
            config.ids(),
            config.board()[0][0],
            config.inner()));
  }

  @Test
  void anUnknownKeyListsTheValidOnes() {
    assertTrue(
        refusal(Config.class, Map.of("tils", 1))
            .startsWith("unknown key 'tils'. Valid keys: till_count (int), rate (double)"));
  }

  @Test
  void aValueThatWouldLoseSomethingIsRefused() {
    for (Object value : List.of(1.5, 1L << 40, "3", true, Double.NaN)) {
      assertTrue(refusal(Config.class, Map.of("tillCount", value)).contains("is not of type int"));
    }
    assertTrue(refusal(Config.class, Map.of("level", "x")).contains("one of [EASY, HARD]"));
  }

  @Test
  void missingAndRepeatedKeysAreNamed() {
    assertTrue(refusal(Inner.class, Map.of()).startsWith("missing key 'on'"));
    assertTrue(
        refusal(Config.class, Map.of("tillCount", 1, "till_count", 2)).startsWith("repeated key"));
  }

  @Test
  void aConstructorsOwnExceptionComesThroughUnwrapped() {
    assertThrows(
        ArithmeticException.class, () -> Binding.toRecord(Config.class, Map.of("rate", -1)));
  }
}
