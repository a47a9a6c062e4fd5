package eu.iv4xr.rl.environment.generic;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RLObservationTest {
  @Test
  void aDictHoldsEachObservationUnderItsKeyInSortedOrder() {
    RLObservation<String, Integer> length = RLObservation.of(RLSpace.discrete(9), String::length);
    RLObservation<String, String> head = RLObservation.of(RLSpace.text(1), s -> s.substring(0, 1));
    RLObservation<String, Map<String, Object>> both =
        RLObservation.dict(Map.of("length", length, "head", head));

    assertEquals(Map.of("length", 4, "head", "w"), both.observe("word"));
    var fields = ((DictSpace<?>) both.space()).fields();
    assertEquals(List.of("head", "length"), fields.stream().map(Field::name).toList());
    assertEquals(List.of(head.space(), length.space()), fields.stream().map(Field::space).toList());
  }
}
