package statics;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/** Enums whose constants can change. */
public class Enums {
  enum Account {
    CASH(5),
    BANK;

    long balance;
    final List<Integer> log = new ArrayList<>();
    final IntSupplier entries = () -> log.size();

    Account(long balance) {
      this.balance = balance;
    }

    Account() {
      this(100);
      balance++;
    }
  }

  public static Object fieldsOfEnumConstants(int n) {
    Account account = Account.valueOf(n % 2 == 0 ? "CASH" : "BANK");
    account.log.add(n);
    return (account.balance += n) + " " + account.log + account.entries.getAsInt();
  }

  enum Machine {
    ADDER {
      private int sum = 3;

      @Override
      int run(int n) {
        return sum += n;
      }
    };

    abstract int run(int n);
  }

  public static Object fieldsInTheBodyOfAConstant(int n) {
    return Machine.class.getEnumConstants()[0].run(n);
  }

  enum Dial {
    VOLUME;

    int level = 1;
  }

  public static Object aFieldOfAConstantByReflection(int n) throws Exception {
    Field level = Dial.class.getDeclaredField("level");
    level.setInt(Dial.VOLUME, level.getInt(Dial.VOLUME) + n);
    return Dial.VOLUME.level++;
  }

  static class Registry {
    static final Map<String, Object> KNOWN = new HashMap<>();
    static int nextId;
  }

  enum Unit {
    WORKER(Registry.nextId > 50 ? "late" : "early"),
    BASE("still");

    final int id = Registry.nextId++;
    final String kind;

    Unit(String kind) {
      this.kind = kind;
      Registry.KNOWN.put(name(), this);
    }
  }

  public static Object constantsThatRegisterThemselves(int n) {
    Registry.nextId += 10 * n;
    Map<Unit, Integer> ids = new EnumMap<>(Unit.class);
    EnumSet.allOf(Unit.class).forEach(unit -> ids.put(unit, unit.id));
    String chosen =
        switch (Unit.values()[n % 2]) {
          case WORKER -> Unit.WORKER.kind;
          case BASE -> Unit.BASE.kind;
        };
    return ids + chosen + (Registry.KNOWN.get("BASE") == Unit.BASE);
  }

  enum Colour {
    RED,
    BLUE;

    static final Map<Colour, Integer> USES = new EnumMap<>(Colour.class);

    static {
      for (Colour colour : values()) {
        USES.put(colour, 0);
      }
    }
  }

  public static Object aStaticMapInAnEnum(int n) {
    Colour.USES.merge(Colour.values()[n % 2], n, Integer::sum);
    return Colour.USES;
  }
}
