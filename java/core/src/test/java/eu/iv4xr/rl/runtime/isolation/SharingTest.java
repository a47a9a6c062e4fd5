package eu.iv4xr.rl.runtime.isolation;

import static eu.iv4xr.rl.runtime.isolation.Fixture.COUNTER;
import static eu.iv4xr.rl.runtime.isolation.Fixture.assertKeptApart;
import static eu.iv4xr.rl.runtime.isolation.Fixture.assertUnchanged;
import static eu.iv4xr.rl.runtime.isolation.Fixture.compile;
import static eu.iv4xr.rl.runtime.isolation.Fixture.env;
import static eu.iv4xr.rl.runtime.isolation.Fixture.isolate;
import static eu.iv4xr.rl.runtime.isolation.Fixture.step;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharingTest {
  private static final String COUNTING = env("", "return Counter.next();");
  private static final String PLUGIN =
      "public class Plugin implements IntSupplier { public int getAsInt() {"
          + " return Counter.next(); } }";

  @TempDir Path folder;

  @Test
  void onlyClassesWithStaticStateAreListed() throws Exception {
    String pure = "public class Pure { public static int same(int n) { return n; } }";
    Isolation isolation =
        isolate(compile(folder, COUNTER, pure, env("", "return Pure.same(Counter.next());")));
    assertKeptApart(isolation);
    String cause = "the static field app.Counter.count is assigned in app.Counter.next";
    assertEquals(Map.of("app.Counter", cause), isolation.causes());
  }

  @Test
  void aSealedHierarchyStillLoads() throws Exception {
    compile(
        folder,
        "public sealed interface Piece permits Still, Moving {}",
        "public record Still() implements Piece {}",
        "public final class Moving implements Piece { public static int n; }",
        env("Piece[] all = {new Still(), new Moving()};", "return ++Moving.n;"));
    assertKeptApart(isolate(folder));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "((IntSupplier) Class.forName(\"app.Plugin\").getConstructor().newInstance())",
        "ServiceLoader.load(IntSupplier.class).findFirst().get()"
      })
  void stateThatIsReachedOnlyByNameIsKeptApart(String plugin) throws Exception {
    compile(folder, COUNTER, PLUGIN, env("", "return " + plugin + ".getAsInt();"));
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve("java.util.function.IntSupplier"), "app.Plugin");
    Isolation isolation = isolate(folder);
    assertKeptApart(isolation);
    assertEquals(Set.of("app.Counter"), isolation.causes().keySet());
  }

  @Test
  void aFieldThatIsSetOnlyByReflectionIsKeptApart() throws Exception {
    String step = "Env.class.getDeclaredField(\"n\").setInt(null, n + 1); return n;";
    assertKeptApart(isolate(compile(folder, env("static int n;", step))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"app.Counter", "app.*"})
  void aDeclaredClassIsSharedWithItsState(String pattern) throws Exception {
    assertUnchanged(compile(folder, COUNTER, COUNTING), pattern);
    Isolation isolation = isolate(folder, pattern);
    step(isolation);
    assertEquals(2, step(isolation));
  }

  @Test
  void aPrefixCoversWholePackageNamesOnly() throws Exception {
    assertKeptApart(isolate(compile(folder, COUNTER, COUNTING), "ap.*", "app.Count"));
  }

  @Test
  void theAnnotationDeclaresItsClassWithNestedOnesOrTheLibrariesItNames() throws Exception {
    String nested = env("static class Inner { static int n; }", "return ++Inner.n;");
    assertUnchanged(compile(folder.resolve("own"), "@SafeToShare " + nested));
    String naming = "@SafeToShare(\"app.Counter\") ";
    assertUnchanged(compile(folder.resolve("named"), COUNTER, naming + COUNTING));
    assertKeptApart(isolate(compile(folder.resolve("other"), naming + nested)));
  }

  @Test
  void aDeclarationDoesNotCoverTheClassesThatItsClassUses() throws Exception {
    assertKeptApart(isolate(compile(folder, COUNTER, "@SafeToShare " + COUNTING)));
  }

  @Test
  void aDeclaredClassStaysSharedWhenItIsLoadedByName() throws Exception {
    String step =
        "return (Integer) Class.forName(\"app.Counter\").getMethod(\"next\").invoke(null);";
    Isolation isolation = isolate(compile(folder, COUNTER, env("", step)), "app.Counter");
    step(isolation);
    assertEquals(2, step(isolation));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "*", "com.*.Cache", "com/acme/Cache", "com.acme."})
  void aMalformedPatternIsRefusedByName(String pattern) {
    Exception refusal =
        assertThrows(
            IllegalArgumentException.class, () -> Isolation.of(Fixture.class, List.of(pattern)));
    assertTrue(refusal.getMessage().contains('"' + pattern + '"'));
  }

  @Test
  void aUsersClassInOneOfOurPackagesIsStillKeptApart() throws Exception {
    String counter = "package eu.iv4xr.rl.runtime;" + COUNTER;
    compile(folder, counter, env("", "return eu.iv4xr.rl.runtime.Counter.next();"));
    Isolation isolation = isolate(folder);
    assertKeptApart(isolation);
    assertSame(
        Isolation.class,
        isolation.environment().getClassLoader().loadClass(Isolation.class.getName()));
  }

  @Test
  void aMissingOptionalDependencyChangesNothing() throws Exception {
    compile(folder, COUNTER, env("int unused() { return Counter.next(); }", "return 1;"));
    Files.delete(folder.resolve("app/Counter.class"));
    assertUnchanged(folder);
  }

  @Test
  void aTaskOnASharedPoolWorksForTheInstanceThatHandedItOver() throws Exception {
    String pool =
        """
        public class Pool { public static final java.util.concurrent.ExecutorService THREAD =
            java.util.concurrent.Executors.newCachedThreadPool(); }
        """;
    compile(folder, COUNTER, pool, env("", "return Pool.THREAD.submit(Counter::next).get();"));
    assertKeptApart(isolate(folder, "app.Pool"));
  }

  @Test
  void aDeclaredClassKeepsOneLockForAll() throws Exception {
    String guarded =
        """
        public class Guarded { public static boolean free = true;
          public static synchronized int run(IntSupplier code) { return code.getAsInt(); } }
        """;
    String step =
        "Counter.next(); return Guarded.run(() -> Thread.holdsLock(Guarded.class) ? 1 : 0);";
    assertEquals(1, step(isolate(compile(folder, COUNTER, guarded, env("", step)), "app.Guarded")));
  }
}
