package eu.iv4xr.rl.runtime.isolation;

import static eu.iv4xr.rl.runtime.isolation.Fixture.COUNTER;
import static eu.iv4xr.rl.runtime.isolation.Fixture.assertKeptApart;
import static eu.iv4xr.rl.runtime.isolation.Fixture.assertNothingCopied;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

class CopyPlanTest {
  private static final String COUNTING = env("", "return Counter.next();");
  private static final String PLUGIN =
      "public class Plugin implements IntSupplier { public int getAsInt() {"
          + " return Counter.next(); } }";

  @TempDir Path folder;

  @Test
  void onlyStatefulClassesAndTheirUsersAreCopied() throws Exception {
    String pure = "public class Pure { public static int same(int n) { return n; } }";
    Isolation isolation =
        isolate(compile(folder, COUNTER, pure, env("", "return Pure.same(Counter.next());")));
    assertKeptApart(isolation);
    String cause = "the static field app.Counter.count is assigned in app.Counter.next";
    assertEquals(
        Map.of(
            "app.Counter",
            cause,
            "app.Env",
            "it uses app.Counter, which is copied because " + cause),
        isolation.causes());
    assertSame(
        isolation.classForNewInstance().getClassLoader().loadClass("app.Pure"),
        isolation.classForNewInstance().getClassLoader().loadClass("app.Pure"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "class Near { public static int one() { return 1; } }",
        "public class Near { static int one() { return 1; } }",
        "public class Near { protected static int one() { return 1; } }",
        "public class Near extends Base {}"
      })
  void packageAccessStillWorksFromACopy(String near) throws Exception {
    String base = "public class Base { static int one() { return 1; } }";
    assertKeptApart(
        isolate(compile(folder, near, base, env("static int n;", "return n += Near.one();"))));
  }

  @Test
  void aCopyStillOverridesAPackagePrivateMethod() throws Exception {
    String base = "public class Base { int f() { return 0; } public int run() { return f(); } }";
    String sub = "public class Sub extends Base { static int n; int f() { return ++n; } }";
    assertKeptApart(isolate(compile(folder, base, sub, env("", "return new Sub().run();"))));
  }

  @Test
  void aSealedHierarchyIsCopiedWhole() throws Exception {
    compile(
        folder,
        "public sealed interface Piece permits Still, Moving {}",
        "public record Still() implements Piece {}",
        "public final class Moving implements Piece { public static int n; }",
        env("Piece[] all = {new Still(), new Moving()};", "return ++Moving.n;"));
    assertKeptApart(isolate(folder));
  }

  @Test
  void aClassThatHasACopiedOneOnlyInASignatureIsCopied() throws Exception {
    String pipe = "public class Pipe { public static Counter pass(Counter c) { return c; } }";
    compile(folder, COUNTER, pipe, env("", "return Pipe.pass(new Counter()).next();"));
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
    assertTrue(isolation.causes().get("app.Env").contains("uses reflection"));
    assertTrue(isolation.causes().get("app.Plugin").contains("app.Counter.count"));
  }

  @Test
  void aFieldThatIsSetOnlyByReflectionIsKeptApart() throws Exception {
    String step = "Env.class.getDeclaredField(\"n\").setInt(null, n + 1); return n;";
    assertKeptApart(isolate(compile(folder, env("static int n;", step))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"app.Counter", "app.*"})
  void aDeclaredClassIsSharedWithItsState(String pattern) throws Exception {
    assertNothingCopied(compile(folder, COUNTER, COUNTING), pattern);
    Isolation isolation = isolate(folder, pattern);
    step(isolation.classForNewInstance());
    assertEquals(2, step(isolation.classForNewInstance()));
  }

  @Test
  void aPrefixCoversWholePackageNamesOnly() throws Exception {
    assertKeptApart(isolate(compile(folder, COUNTER, COUNTING), "ap.*", "app.Count"));
  }

  @Test
  void theAnnotationDeclaresItsClassWithNestedOnesOrTheLibrariesItNames() throws Exception {
    String nested = env("static class Inner { static int n; }", "return ++Inner.n;");
    assertNothingCopied(compile(folder.resolve("own"), "@SafeToShare " + nested));
    String naming = "@SafeToShare(\"app.Counter\") ";
    assertNothingCopied(compile(folder.resolve("named"), COUNTER, naming + COUNTING));
    assertKeptApart(isolate(compile(folder.resolve("other"), naming + nested)));
  }

  @Test
  void aDeclaredClassThatUsesACopiedOneIsCopied() throws Exception {
    assertKeptApart(isolate(compile(folder, COUNTER, "@SafeToShare " + COUNTING)));
  }

  @Test
  void aDeclaredClassStaysSharedWhenItIsLoadedByName() throws Exception {
    String step =
        "return (Integer) Class.forName(\"app.Counter\").getMethod(\"next\").invoke(null);";
    Isolation isolation = isolate(compile(folder, COUNTER, env("", step)), "app.Counter");
    step(isolation.classForNewInstance());
    assertEquals(2, step(isolation.classForNewInstance()));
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
        isolation.classForNewInstance().getClassLoader().loadClass(Isolation.class.getName()));
  }

  @Test
  void aMissingOptionalDependencyCopiesNothing() throws Exception {
    compile(folder, COUNTER, env("int unused() { return Counter.next(); }", "return 1;"));
    Files.delete(folder.resolve("app/Counter.class"));
    assertNothingCopied(folder);
  }

  @Test
  void aClassFileFromTheFutureMeansCopying() throws Exception {
    compile(folder, "public class Future {}", env("Future unused;", "return 1;"));
    byte[] bytes = Files.readAllBytes(folder.resolve("app/Future.class"));
    bytes[7] = 120;
    Files.write(folder.resolve("app/Future.class"), bytes);
    Isolation isolation = isolate(folder);
    assertEquals(1, step(isolation.classForNewInstance()));
    assertTrue(isolation.causes().get("app.Env").contains("app.Future cannot be analysed"));
  }

  @Test
  void aHugeProgramIsCopiedWithoutBeingReadToItsEnd() throws Exception {
    compile(folder, "public class C0 {}", env("C0 unused;", "return 1;"));
    int count = CopyPlan.MAX_CLASSES + 100;
    for (int i = 0; i < count; i++) {
      ClassWriter link = new ClassWriter(0);
      link.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "app/C" + i, null, "java/lang/Object", null);
      link.visitField(0, "next", "Lapp/C" + (i + 1) + ";", null, null);
      Files.write(folder.resolve("app/C" + i + ".class"), link.toByteArray());
    }
    Isolation isolation = isolate(folder);
    assertTrue(isolation.causes().containsKey("app.Env"));
    assertEquals(CopyPlan.MAX_CLASSES + 1, isolation.causes().size());
  }

  @Test
  void aPhysicsWorldOfDyn4jIsSharedWithNothingDeclared() throws Exception {
    String step =
        """
        var world = new org.dyn4j.world.World<org.dyn4j.dynamics.Body>();
        var box = new org.dyn4j.dynamics.Body();
        box.addFixture(org.dyn4j.geometry.Geometry.createSquare(1));
        box.setMass(org.dyn4j.geometry.MassType.NORMAL);
        world.addBody(box);
        world.step(1);
        return 1;
        """;
    assertNothingCopied(compile(folder, env("", step)));
    // A capsule normalises Vector2.X_AXIS in place.
    compile(folder, env("Object capsule = org.dyn4j.geometry.Geometry.createCapsule(2, 1);", step));
    Isolation isolation = isolate(folder);
    assertTrue(isolation.causes().get("app.Env").contains("Vector2.X_AXIS"));
    assertEquals(1, step(isolation.classForNewInstance()));
    assertNothingCopied(folder, "org.dyn4j.*");
  }
}
