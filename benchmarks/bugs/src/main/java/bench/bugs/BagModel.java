package bench.bugs;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/** Any {@link Set}, or any {@link Queue} that gives its least first, against a sorted list. */
final class BagModel extends Model {
  enum Op {
    ADD,
    REMOVE,
    CONTAINS,
    POLL,
    CLEAR,
    REMOVE_WHILE_ITERATING
  }

  private static final Op[] OPS = Op.values();

  private final List<Integer> expected = new ArrayList<>();
  private final Collection<Integer> actual;

  BagModel(Collection<Integer> actual) {
    this.actual = actual;
  }

  @Override
  void apply(Command command) {
    Integer value = command.first();
    switch (OPS[command.operation()]) {
      case ADD -> {
        int at = Collections.binarySearch(expected, value);
        boolean grows = at < 0 || !(actual instanceof Set);
        if (grows) {
          expected.add(at < 0 ? ~at : at, value);
        }
        same(grows, actual.add(value));
      }
      case REMOVE -> same(expected.remove(value), actual.remove(value));
      case CONTAINS -> same(expected.contains(value), actual.contains(value));
      case POLL -> {
        if (actual instanceof Queue<Integer> queue) {
          same(expected.isEmpty() ? null : expected.remove(0), queue.poll());
        }
      }
      case CLEAR -> {
        expected.clear();
        actual.clear();
      }
      case REMOVE_WHILE_ITERATING -> sweep(command.second() % 8 + 1, value);
    }
    same(expected.size(), actual.size());
    same(expected, sorted(elements(actual, expected.size())));
  }

  /** Removes the values of one residue. The iterator must still give each element once. */
  private void sweep(int modulus, int residue) {
    List<Object> before = new ArrayList<>(expected);
    List<Object> seen = new ArrayList<>();
    for (Iterator<Integer> each = actual.iterator();
        each.hasNext() && seen.size() <= before.size(); ) {
      Integer value = each.next();
      seen.add(value);
      if (value % modulus == residue % modulus) {
        each.remove();
        expected.remove(value);
      }
    }
    same(before, sorted(seen));
  }

  private static List<Object> sorted(List<Object> values) {
    values.sort(null);
    return values;
  }

  @Override
  int observe() {
    return expected.size();
  }
}
