package bench.bugs;

import org.apache.commons.lang.text.StrBuilder;

/** Commons Lang's {@link StrBuilder} against {@link StringBuilder}. */
final class TextModel extends Model {
  enum Op {
    APPEND,
    INSERT,
    DELETE,
    REPLACE,
    SET_LENGTH,
    REVERSE,
    INDEX_OF,
    CLEAR
  }

  private static final Op[] OPS = Op.values();

  private final StringBuilder expected = new StringBuilder();
  private final StrBuilder actual = new StrBuilder();

  @Override
  void apply(Command command) {
    int at = command.first() % (expected.length() + 1);
    int end = Math.min(expected.length(), at + command.second() % 8);
    String word = Integer.toString(command.second(), 4);
    switch (OPS[command.operation()]) {
      case APPEND -> {
        expected.append(word);
        actual.append(word);
      }
      case INSERT -> {
        expected.insert(at, word);
        actual.insert(at, word);
      }
      case DELETE -> {
        expected.delete(at, end);
        actual.delete(at, end);
      }
      case REPLACE -> {
        expected.replace(at, end, word);
        actual.replace(at, end, word);
      }
      case SET_LENGTH -> {
        expected.setLength(command.first());
        actual.setLength(command.first());
      }
      case REVERSE -> {
        expected.reverse();
        actual.reverse();
      }
      case INDEX_OF -> same(expected.indexOf(word, at), actual.indexOf(word, at));
      case CLEAR -> {
        expected.setLength(0);
        actual.clear();
      }
    }
    same(expected.toString(), actual.toString());
  }

  @Override
  int observe() {
    return expected.length();
  }
}
