package bench.bugs;

import java.util.HashSet;
import java.util.Set;

/** A cache with a planted fault that only a long run of the right commands reaches. */
final class ClimbModel extends Model {
  enum Op {
    PUT,
    REMOVE,
    GET,
    CLEAR
  }

  private static final Op[] OPS = Op.values();

  private final Set<Integer> keys = new HashSet<>();
  private final boolean rising;
  private int streak;
  private int last;

  /**
   * @param rising whether it fails at 20 rising keys in a row, rather than at 40 distinct keys
   */
  ClimbModel(boolean rising) {
    this.rising = rising;
  }

  @Override
  void apply(Command command) {
    int key = command.first();
    switch (OPS[command.operation()]) {
      case PUT -> {
        keys.add(key);
        streak = key > last ? streak + 1 : 0;
        last = key;
      }
      case REMOVE -> keys.remove(key);
      case GET -> {}
      case CLEAR -> {
        keys.clear();
        streak = 0;
      }
    }
    if (rising ? streak == 20 : keys.size() == 40) {
      throw new IllegalStateException("the top");
    }
  }

  /** Neither the size nor the streak shows. */
  @Override
  int observe() {
    return 0;
  }
}
