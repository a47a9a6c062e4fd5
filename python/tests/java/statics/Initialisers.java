package statics;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Static initialisers whose moment, order or failure can be seen. */
public class Initialisers {
  static class Order {
    static final List<String> LOG = new ArrayList<>();

    static int note(String event) {
      return LOG.add(event) ? 1 : 0;
    }
  }

  interface Plain {
    int NOTED = Order.note("plain");
  }

  interface WithDefault {
    int NOTED = Order.note("default");

    default void nothing() {}
  }

  static class Parent {
    static {
      Order.note("parent");
    }
  }

  static class Child extends Parent implements Plain, WithDefault {
    static {
      Order.note("child");
    }

    Child(int argument) {}
  }

  static class Called {
    static {
      Order.note("called");
    }

    static void nothing() {}
  }

  public static Object theOrderOfInitialisers(int n) {
    Order.note("step " + n);
    if (n % 2 == 0) {
      new Child(Order.note("argument"));
    } else {
      Called.nothing();
    }
    return Order.LOG;
  }

  static class Config {
    static int size;
  }

  static class Sized {
    static final int SIZE = Config.size * 2;
  }

  public static Object aFinalFieldThatDependsOnAnEarlierSetting(int n) {
    Config.size = n;
    return Sized.SIZE;
  }

  static class Hen {
    static final int AGE = Egg.AGE + 1;
  }

  static class Egg {
    static final int AGE = Hen.AGE + 10;
  }

  public static Object initialisersInACycle(int n) {
    return (n % 2 == 0 ? Hen.AGE : Egg.AGE) + " " + Hen.AGE + " " + Egg.AGE;
  }

  static class Divisor {
    static int value;
  }

  static class Fragile {
    static int share = 100 / Divisor.value;
  }

  public static Object anInitialiserThatThrowsForSomeInstances(int n) {
    Divisor.value = n % 2;
    try {
      return Fragile.share;
    } catch (ExceptionInInitializerError e) {
      return e.getCause();
    } catch (NoClassDefFoundError e) {
      return e.getMessage();
    }
  }

  static class Broken {
    static {
      if (Boolean.TRUE) {
        throw new IllegalStateException("broken");
      }
    }
  }

  public static Object anInitialiserThatAlwaysThrows(int n) {
    try {
      return new Broken();
    } catch (LinkageError e) {
      return e.getClass();
    }
  }

  static class Helped {
    static int[] cells;
    static final Random DICE = new Random(1);

    static {
      fill();
    }

    private static void fill() {
      cells = DICE.ints(3, 0, 100).toArray();
    }
  }

  public static Object anInitialiserThatCallsAMethod(int n) {
    return (Helped.cells[n % 3] += n) + " " + Helped.DICE.nextInt();
  }
}
