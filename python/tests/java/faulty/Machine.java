package faulty;

/** The system under test: three right digits in a row arm it, and a fourth sets off a fault. */
final class Machine {
  static final String HOSTILE = "</pre><script>alert(1)</script> \" \\u000a */ \u001b[2J é😀\nnext";

  private enum Gear {
    LOW,
    HIGH
  }

  private static int firings;

  private final String fault;
  private int stage;
  boolean sound = true;

  Machine(String fault) {
    this.fault = fault;
  }

  boolean armed() {
    return stage == 3;
  }

  void press(int digit) {
    if (stage == 0 && digit == 1) {
      stage = Gear.HIGH.ordinal();
    } else if (stage == 1 && digit == 2) {
      stage = 2;
    } else if (stage == 2 && digit == 3) {
      stage = 3;
    } else if (armed() && digit == 0) {
      fire();
    } else {
      stage = 0;
    }
  }

  private void fire() {
    switch (fault) {
      case "invariant" -> sound = false;
      case "exception" -> Integer.parseInt(HOSTILE);
      case "overflow" -> ping(0);
      case "exit" -> Runtime.getRuntime().halt(7);
      case "hang" -> spin();
      case "flaky" -> {
        if (++firings % 3 == 0) {
          throw new IllegalStateException("now and then");
        }
      }
      default -> stage = 0;
    }
  }

  private int ping(int depth) {
    return pong(depth + 1) + 1;
  }

  private int pong(int depth) {
    return ping(depth + 1) + 1;
  }

  private void spin() {
    while (armed()) {
      Thread.yield();
    }
  }
}
