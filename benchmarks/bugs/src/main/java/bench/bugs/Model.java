package bench.bugs;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * A system beside what it should do. Every tool gets the same commands, and the same verdict. It
 * throws where the two differ.
 */
abstract class Model {
  /**
   * What a tool may send.
   *
   * @param firsts the highest value of the first argument, from 0
   * @param seconds likewise
   */
  record Commands(Enum<?>[] operations, int firsts, int seconds, int longestText) {
    /** For collections: a position or a key, and a value. */
    Commands(Enum<?>[] operations) {
      this(operations, 63, 63, 0);
    }
  }

  abstract void apply(Command command);

  /** What an environment around the system would show. */
  abstract int observe();

  static void same(Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError("expected " + expected + " but was " + actual);
    }
  }

  /** The elements as the collection's own iterator gives them, which may never end. */
  static List<Object> elements(Iterable<?> iterable, int expected) {
    List<Object> elements = new ArrayList<>();
    for (Iterator<?> each = iterable.iterator(); each.hasNext() && elements.size() <= expected; ) {
      elements.add(each.next());
    }
    return elements;
  }
}
