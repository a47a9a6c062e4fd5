package bench.bugs;

import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;

/** Any {@link List} against {@link ArrayList}, with one open iterator on each. */
final class ListModel extends Model {
  enum Op {
    ADD,
    INSERT,
    SET,
    REMOVE_AT,
    REMOVE,
    INDEX_OF,
    CLEAR,
    OPEN,
    NEXT,
    PREVIOUS,
    IT_REMOVE,
    IT_SET,
    IT_ADD
  }

  private static final Op[] OPS = Op.values();

  private final List<Integer> expected = new ArrayList<>();
  private final List<Integer> actual;
  private ListIterator<Integer> expectedCursor;
  private ListIterator<Integer> cursor;
  private boolean onElement;

  ListModel(List<Integer> actual) {
    this.actual = actual;
  }

  @Override
  void apply(Command command) {
    Op op = OPS[command.operation()];
    if (op.compareTo(Op.OPEN) < 0) {
      cursor = null;
      change(op, command.first(), command.second());
    } else if (op == Op.OPEN) {
      int at = command.first() % (expected.size() + 1);
      expectedCursor = expected.listIterator(at);
      cursor = actual.listIterator(at);
      onElement = false;
    } else if (cursor != null) {
      move(op, command.second());
    }
    same(expected.size(), actual.size());
    same(expected, elements(actual, expected.size()));
  }

  private void change(Op op, int position, Integer value) {
    int size = expected.size();
    switch (op) {
      case ADD -> same(expected.add(value), actual.add(value));
      case INSERT -> {
        expected.add(position % (size + 1), value);
        actual.add(position % (size + 1), value);
      }
      case REMOVE -> same(expected.remove(value), actual.remove(value));
      case INDEX_OF -> same(expected.indexOf(value), actual.indexOf(value));
      case CLEAR -> {
        expected.clear();
        actual.clear();
      }
      default -> {
        if (size > 0 && op == Op.SET) {
          same(expected.set(position % size, value), actual.set(position % size, value));
        } else if (size > 0) {
          same(expected.remove(position % size), actual.remove(position % size));
        }
      }
    }
  }

  private void move(Op op, Integer value) {
    if (op == Op.NEXT && expectedCursor.hasNext()) {
      same(expectedCursor.next(), cursor.next());
      onElement = true;
    } else if (op == Op.PREVIOUS && expectedCursor.hasPrevious()) {
      same(expectedCursor.previous(), cursor.previous());
      onElement = true;
    } else if (op == Op.IT_REMOVE && onElement) {
      expectedCursor.remove();
      cursor.remove();
      onElement = false;
    } else if (op == Op.IT_SET && onElement) {
      expectedCursor.set(value);
      cursor.set(value);
    } else if (op == Op.IT_ADD) {
      expectedCursor.add(value);
      cursor.add(value);
      onElement = false;
    }
    same(expectedCursor.hasNext(), cursor.hasNext());
  }

  @Override
  int observe() {
    return expected.size();
  }
}
