package bench.bugs;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;

/** Any {@link Map} against {@link HashMap}. */
final class MapModel extends Model {
  enum Op {
    PUT,
    REMOVE,
    GET,
    CONTAINS_VALUE,
    CLEAR,
    REMOVE_WHILE_ITERATING
  }

  private static final Op[] OPS = Op.values();

  private final Map<Integer, Integer> expected = new HashMap<>();
  private final Map<Integer, Integer> actual;

  MapModel(Map<Integer, Integer> actual) {
    this.actual = actual;
  }

  @Override
  void apply(Command command) {
    Integer key = command.first();
    Integer value = command.second();
    switch (OPS[command.operation()]) {
      case PUT -> same(expected.put(key, value), actual.put(key, value));
      case REMOVE -> same(expected.remove(key), actual.remove(key));
      case GET -> same(expected.get(key), actual.get(key));
      case CONTAINS_VALUE -> same(expected.containsValue(value), actual.containsValue(value));
      case CLEAR -> {
        expected.clear();
        actual.clear();
      }
      case REMOVE_WHILE_ITERATING -> sweep(value % 8 + 1, key);
    }
    same(expected.size(), actual.size());
    sweep(1, -1);
  }

  /** Removes the keys of one residue, if it is not negative. Each entry must still come once. */
  private void sweep(int modulus, int residue) {
    Map<Integer, Integer> before = new HashMap<>(expected);
    Map<Integer, Integer> seen = new HashMap<>();
    for (Iterator<Map.Entry<Integer, Integer>> each = actual.entrySet().iterator();
        each.hasNext(); ) {
      Map.Entry<Integer, Integer> entry = each.next();
      Integer key = entry.getKey();
      same(null, seen.put(key, entry.getValue()));
      if (residue >= 0 && key % modulus == residue % modulus) {
        each.remove();
        expected.remove(key);
      }
    }
    same(before, seen);
  }

  @Override
  int observe() {
    return expected.size();
  }
}
