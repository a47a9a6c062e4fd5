package eu.iv4xr.rl.environment.loop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SettleTest {
  @Test
  void theFirstSettledStateIsReturned() {
    assertEquals(
        5,
        Settle.<Integer>until(
            new AtomicInteger()::incrementAndGet, n -> n >= 5, Duration.ofSeconds(30)));
  }

  @Test
  void theDeadlineGivesAnErrorWithTheLastState() {
    assertEquals(
        "the system did not settle within 20 ms; its last state was rolling",
        assertThrows(
                NotSettledException.class,
                () -> Settle.until(() -> "rolling", state -> false, Duration.ofMillis(20)))
            .getMessage());
  }

  @Test
  void aLiveArrayIsUnchangedOnlyOnceItsContentsRest() {
    int[] live = {0};
    Supplier<int[]> read =
        () -> {
          live[0] = Math.min(12, live[0] + 1);
          return live;
        };
    assertEquals(12, Settle.untilUnchanged(read, Duration.ofMillis(1), Duration.ofSeconds(30))[0]);
  }
}
