package statics;

import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Plain static fields. Each pattern has classes of its own, so that none hides another's fault. */
public class Fields {
  static class Kinds {
    static boolean flag;
    static byte small;
    static char letter = 'a';
    static long wide = 1L << 40;
    static double real = 0.5;
    static volatile int seen;
    static String text = "";
  }

  public static Object everyKindOfField(int n) {
    return List.of(
        Kinds.flag ^= n > 4,
        Kinds.small += (byte) n,
        Kinds.letter += (char) n,
        Kinds.wide += n,
        Kinds.real *= n + 1,
        Kinds.seen += n,
        Kinds.text += n);
  }

  static class Settings {
    static int gravity = 10;
  }

  public static Object aFieldThatOnlySomeInstancesAssign(int n) {
    if (n == 7) {
      Settings.gravity++;
    }
    return Settings.gravity;
  }

  static class Recent {
    static final Map<Integer, String> CACHE = new LinkedHashMap<>(16, 0.75f, true);
    static final Map<Integer, String> VIEW = Collections.unmodifiableMap(CACHE);

    static {
      for (int i = 0; i < 10; i++) {
        CACHE.put(i, "");
      }
    }
  }

  public static Object aMapInAccessOrderThatIsOnlyRead(int n) {
    Recent.VIEW.get(n);
    return Recent.VIEW.keySet();
  }

  static class Table {
    static final int[] CELLS = new int[10];

    static int mark(int n) {
      CELLS[n] += n;
      return n;
    }
  }

  public static Object aTableThatChangesWhileItsIndexIsComputed(int n) {
    return Table.CELLS[Table.mark(n)];
  }

  static class Aliased {
    static final int[] CELLS = {0};
    static final List<int[]> ALIASES = new ArrayList<>(List.of(CELLS));
  }

  public static Object aTableThatChangesThroughAnAlias(int n) {
    int sum = 0;
    for (int cell : Aliased.CELLS) {
      Aliased.ALIASES.get(0)[0] += n;
      sum += cell;
    }
    return sum + " " + Aliased.CELLS[0];
  }

  interface Constants {
    List<Integer> LOG = new ArrayList<>();
  }

  static class Implementer implements Constants {}

  public static Object aConstantOfAnInterface(int n) {
    Implementer.LOG.add(n);
    return Constants.LOG;
  }

  static class Base {
    protected static int total;
  }

  static class Derived extends Base {}

  public static Object anInheritedField(int n) {
    Derived.total += n;
    return Base.total;
  }

  static final class Singleton {
    int total;

    static class Holder {
      static final Singleton ONE = new Singleton();
    }
  }

  public static Object aSingletonInAHolder(int n) {
    return Singleton.Holder.ONE.total += n;
  }

  static class Lambdas {
    static final IntUnaryOperator CAPTURING;
    static final IntUnaryOperator REFERENCE = Lambdas::add;
    private static int total;

    static {
      int[] sum = {0};
      CAPTURING = n -> sum[0] += n;
    }

    private static int add(int n) {
      return total += n;
    }
  }

  public static Object lambdasAndMethodReferences(int n) {
    return Lambdas.CAPTURING.applyAsInt(n) + " " + Lambdas.REFERENCE.applyAsInt(n);
  }

  static class Prices {
    static final BigDecimal NONE = new BigDecimal("0.00");
    static final List<BigDecimal> ALL = new ArrayList<>(List.of(NONE));
  }

  public static Object theIdentityOfAConstant(int n) {
    BigDecimal before = Prices.NONE;
    Prices.ALL.add(BigDecimal.valueOf(n));
    return (before == Prices.ALL.get(0)) + " " + (before == Prices.NONE) + Prices.ALL;
  }

  record Tile(char sign) {
    static final Map<Character, Tile> ALL = new LinkedHashMap<>();
    static final Tile WALL = register(new Tile('#'));

    static Tile register(Tile tile) {
      ALL.put(tile.sign, tile);
      return tile;
    }
  }

  public static Object aConstantThatRegistersItself(int n) {
    Tile.register(new Tile((char) ('0' + n)));
    return (Tile.ALL.get('#') == Tile.WALL) + " " + Tile.ALL.keySet();
  }

  static class Coins {
    static final BigDecimal[] VALUES = {new BigDecimal("0.5")};
    static int tosses;
  }

  public static Object theIdentityOfAnElementOfATable(int n) {
    BigDecimal before = Coins.VALUES[0];
    Coins.tosses += n;
    return (before == Coins.VALUES[0]) + " " + Coins.tosses;
  }

  static class Stored implements Serializable {
    static final long MADE = System.nanoTime();
    private static final ObjectStreamField[] serialPersistentFields = {
      new ObjectStreamField("only", int.class)
    };
    static int total;

    static synchronized int add(int n) {
      return total += n;
    }
  }

  public static Object theSerialFormOfAClass(int n) {
    ObjectStreamClass form = ObjectStreamClass.lookup(Stored.class);
    return Stored.add(n) + " " + form.getSerialVersionUID() + List.of(form.getFields());
  }

  static class Asserting {
    static final long MADE = System.nanoTime();
    static int total;

    static int add(int n) {
      assert (total += 100) > 0;
      return total += n;
    }
  }

  public static Object assertionsStayOff(int n) {
    return Asserting.add(n);
  }
}
