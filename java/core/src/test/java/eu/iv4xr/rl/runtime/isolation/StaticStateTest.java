package eu.iv4xr.rl.runtime.isolation;

import static eu.iv4xr.rl.runtime.isolation.Fixture.assertKeptApart;
import static eu.iv4xr.rl.runtime.isolation.Fixture.assertUnchanged;
import static eu.iv4xr.rl.runtime.isolation.Fixture.compile;
import static eu.iv4xr.rl.runtime.isolation.Fixture.env;
import static eu.iv4xr.rl.runtime.isolation.Fixture.isolate;
import static eu.iv4xr.rl.runtime.isolation.Fixture.step;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StaticStateTest {
  private static final String LIBRARY =
      """
      public class Library {
        static int n;
        public static int peek() { return n; }
        public static int next() { return new Tool().getAsInt(); }
        public static class Tool implements IntSupplier {
          public int getAsInt() { return ++n; }
          public Tool copy() { return new Tool(); }
        }
        public static class Subtool extends Tool {}
      }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          static int S; | return ++S;
          static final int[] S = {0}; | return ++S[0];
          static final int[][] S = {{0}}; | int[] row = S[0]; return ++row[0];
          static final int[][] S = {{0}}; | return ++S.clone()[0][0];
          static final int[][] S = {{0}}; | return ++Arrays.copyOf(S, 1)[0][0];
          static final int[] S = {0}; | int[] a = hashCode() == 0 ? new int[1] : S; return ++a[0];
          static final int[] S = {0}; | System.arraycopy(new int[] {S[0] + 1}, 0, S, 0, 1); return S[0];
          static final int[] S = {0}; | Arrays.fill(S, S[0] + 1); return S[0];
          static final int[] S = {0}; int[] alias = S; | return ++alias[0];
          static final int[] S = {0}; static int[] get() { return S; } | return ++get()[0];
          static final int[] S = {0}; static <T> T same(T t) { return t; } | return ++same(S)[0];
          static final int[] S = {0}; static int f(int[] a, int n) { return n == 0 ? ++a[0] : f(a, n - 1); } | return f(S, 2);
          static final int[] S = {0}; interface F { int f(int[] a); } static class R implements F { public int f(int[] a) { return a[0]; } } | F f = a -> ++a[0]; return f.f(S);
          static final int[] S = {0}; static class A { int f(int[] a) { return 0; } } static class B extends A { int f(int[] a) { return ++a[0]; } } | A a = new B(); return a.f(S);
          static final List<String> S = new ArrayList<>(); | S.add(""); return S.size();
          static final List<int[]> S = List.of(new int[1]); | return ++S.get(0)[0];
          static final List<int[]> S = List.of(new int[1]); | for (int[] a : S) return ++a[0]; return 0;
          static final List<String> S = new ArrayList<>(List.of("", "", "")); | var i = S.iterator(); i.next(); i.remove(); return 3 - S.size();
          static final Map<String, int[]> S = Map.ofEntries(Map.entry("", new int[1])); | return ++S.get("")[0];
          static final Map<String, Integer> S = new HashMap<>() { int n; public Integer get(Object k) { return ++n; } }; | return S.get("");
          static final Map<Integer, Integer> S = new LinkedHashMap<>(4, 1, true); static { for (int i = 1; i < 9; i++) S.put(i, i); } | return S.get(S.keySet().iterator().next());
          static final Iterator<Integer> S = List.of(1, 2, 3, 4).iterator(); | return S.next();
          static final java.util.concurrent.atomic.AtomicInteger S = new java.util.concurrent.atomic.AtomicInteger(); | return S.incrementAndGet();
          static final ThreadLocal<int[]> S = ThreadLocal.withInitial(() -> new int[1]); | return ++S.get()[0];
          static final IntSupplier S; static { int[] n = {0}; S = () -> ++n[0]; } | return S.getAsInt();
          static final RLSpace<Integer> S; static { int[] n = {0}; S = RLSpace.discrete(1).map(i -> ++n[0], i -> i); } | return S.sample(new Random());
          record R(List<String> l) {} static final R S = new R(new ArrayList<>()); | S.l().add(""); return S.l().size();
          record R(List<String> l) { R() { this(new ArrayList<>()); } } static final R S = new R(); | S.l().add(""); return S.l().size();
          static class A { int n; } static final class B extends A {} static final B S = new B(); | return ++S.n;
          enum E { S; int n; } | return ++E.valueOf("S").n;
          enum E { S; final int[] n = {0}; } | return ++E.values()[0].n[0];
          enum E { S { int n; int f() { return ++n; } }; abstract int f(); } | return E.S.f();
          interface I { int[] S = {0}; } static class C implements I {} | return ++C.S[0];
          private static int S; class Inner { int f() { IntSupplier s = () -> ++S; return s.getAsInt(); } } | return new Inner().f();
          """)
  void stateThatCanChangeIsKeptApartAndItsFieldIsNamed(String members, String step)
      throws Exception {
    Isolation isolation = isolate(compile(folder, env(members, step)));
    assertKeptApart(isolation);
    String causes = isolation.causes().values().toString();
    assertTrue(causes.matches(".*field app\\.Env\\S*\\.[Sn] .*"), causes);
  }

  @Test
  void constantsNeedNoRewritingEvenWhenTheyArePassedAround() throws Exception {
    String members =
        """
        enum Move { UP(1), DOWN(-1) { int dy() { return 0; } };
          private final int dy; Move(int dy) { this.dy = dy; } int dy() { return dy; } }
        record Cell(int x, String name, Move move) {}
        static double gravity = 9.8;
        static final Cell HOME = new Cell(0, "home", Move.UP);
        static final List<Integer> MANY = List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
        static final Map<String, Cell> NAMED = Map.ofEntries(Map.entry("a", HOME));
        static final List<Move> MOVES = List.of(Move.values());
        static final Comparator<Cell> ORDER = (a, b) -> a.x() - b.x();
        static final java.util.regex.Pattern WORD = java.util.regex.Pattern.compile("a");
        static final java.math.BigDecimal PRICE = new java.math.BigDecimal("1.5");
        static final java.time.Duration TICK = java.time.Duration.ofMillis(20);
        static final java.awt.Color SKY = new java.awt.Color(1, 2, 3);
        static final System.Logger LOG = System.getLogger("app");
        static final java.util.logging.Logger OLD_LOG = java.util.logging.Logger.getLogger("app");
        static final RLSpace<float[]> BOX = RLSpace.box(new float[] {0}, new float[] {1});
        static final RLSpace<Move> MOVE = RLSpace.discrete(2).map(i -> Move.values()[i], Move::dy);
        record Seen(int x) {}
        static final RLSpace<Seen> SEEN = seen();
        static RLSpace<Seen> seen() {
          return RLSpace.dict(Seen.class, RLSpace.field("x", Seen::x, RLSpace.discrete(3))); }
        """;
    String step =
        """
        assert gravity > 0;
        switch (HOME.move()) { case UP: break; default: return 0; }
        return Objects.hash(HOME, MANY, NAMED, MOVES, ORDER, WORD,
            PRICE, TICK, SKY, LOG, OLD_LOG, BOX, MOVE, SEEN);
        """;
    assertUnchanged(compile(folder, env(members, step)));
  }

  @Test
  void aTableThatAnotherClassChangesIsKeptApart() throws Exception {
    String table = "public class Table { public static final int[] CELLS = {0}; }";
    assertKeptApart(isolate(compile(folder, table, env("", "return ++Table.CELLS[0];"))));
  }

  @Test
  void aWriteInCodeThatNeverRunsNeedsNoRewriting() throws Exception {
    assertUnchanged(compile(folder, LIBRARY, env("", "return Library.peek();")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "return Library.next();",
        "IntSupplier s = Library::next; return s.getAsInt();",
        "Supplier<IntSupplier> s = Library.Tool::new; return s.get().getAsInt();",
        "return new Library.Subtool().getAsInt();",
        "return Library.Tool.class.getConstructor().newInstance().getAsInt();",
        "return (Integer) Library.class.getMethod(\"next\").invoke(null);"
      })
  void aWriteCountsHoweverItsCodeIsReached(String step) throws Exception {
    assertKeptApart(isolate(compile(folder, LIBRARY, env("", step))));
  }

  @Test
  void aWriteCountsInAMethodThatOnlyClientsCall() throws Exception {
    String inner =
        "public class Inner { static int n; @Exposed public static void add() { n++; } }";
    Isolation isolation =
        isolate(compile(folder, inner, env("Object wrapped = new Inner();", "return Inner.n;")));
    Method add = isolation.environment().getClassLoader().loadClass("app.Inner").getMethod("add");
    isolation.newScope().call(() -> Reflection.call(() -> add.invoke(null)));
    assertEquals(0, step(isolation));
  }

  @Test
  void instancesHaveOneTableBetweenThemWhileTheyOnlyReadIt() throws Exception {
    String table =
        """
        public class Table { public static final int[] SQUARES = new int[9]; public static int scale = 2;
          static { for (int i = 0; i < SQUARES.length; i++) SQUARES[i] = i * i; } }
        """;
    String step =
        """
        int sum = (int) Math.random() + Table.SQUARES[Math.abs(-3)];
        for (int square : Table.SQUARES) sum += Table.scale * square;
        return sum;
        """;
    Isolation isolation = isolate(compile(folder, table, env("", step)));
    assertEquals(List.of(417, 417), List.of(step(isolation), step(isolation)));
    assertEquals(Map.of(), isolation.causes());
  }

  @Test
  void anInitialiserReadsThePropertyThatItsOwnInstanceSet() throws Exception {
    String key = getClass().getName();
    String sized = "public class Sized { static final int SIZE = Integer.getInteger(\"%s\"); }";
    String step =
        "System.setProperty(\"%1$s\", \"\" + (Integer.getInteger(\"%1$s\", 0) + 1)); return Sized.SIZE;";
    Isolation isolation =
        isolate(compile(folder, sized.formatted(key), env("", step.formatted(key))));
    assertEquals(List.of(1, 2), List.of(step(isolation), step(isolation)));
    System.clearProperty(key);
  }

  @Test
  void anInstanceRunsAnInitialiserThatAllEarlierOnesHaveRun() throws Exception {
    String noisy = "public class Noisy { static { Counter.next(); } static void call() {} }";
    Isolation isolation =
        isolate(
            compile(
                folder, Fixture.COUNTER, noisy, env("", "Noisy.call(); return Counter.count;")));
    IntSupplier late = Fixture.instance(isolation);
    assertEquals(List.of(1, 1, 1), List.of(step(isolation), late.getAsInt(), step(isolation)));
  }

  @Test
  void aThreadWaitsForTheInitialiserThatAnotherThreadOfItsInstanceRuns() throws Exception {
    String slow =
        """
        public class Slow { public static Thread reader = new Thread(Env::read); public static int value;
          static { reader.start();
            while (reader.isAlive() && reader.getState() != Thread.State.WAITING) Thread.yield();
            value = 7; } }
        """;
    String members = "static int seen; static void read() { seen = Slow.value; }";
    Isolation isolation =
        isolate(compile(folder, slow, env(members, "Slow.reader.join(); return seen;")));
    assertEquals(List.of(7, 7), List.of(step(isolation), step(isolation)));
  }
}
