package eu.iv4xr.rl.runtime.isolation;

import static eu.iv4xr.rl.runtime.isolation.Fixture.assertKeptApart;
import static eu.iv4xr.rl.runtime.isolation.Fixture.compile;
import static eu.iv4xr.rl.runtime.isolation.Fixture.env;
import static eu.iv4xr.rl.runtime.isolation.Fixture.isolate;
import static eu.iv4xr.rl.runtime.isolation.Fixture.step;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

class SystemLoaderTest {
  private static final String COUNTING = env("static int n;", "return ++n;");

  @TempDir Path folder;

  @Test
  void aRewrittenClassHasTheResourcesSourceAndPackageOfItsOriginal() throws Exception {
    Path env = compile(folder, COUNTING).resolve("app/Env.class");
    Path jar =
        jar(
            "Implementation-Version: 4.2\nSealed: true\n",
            Map.of("app/Env.class", env, "app/level.txt", folder.resolve("Env.java")));
    Class<?> rewritten = isolate(jar).environment();
    assertEquals(SystemLoader.class, rewritten.getClassLoader().getClass());
    assertNotNull(rewritten.getResource("level.txt"));
    assertEquals(
        jar.toUri(), rewritten.getProtectionDomain().getCodeSource().getLocation().toURI());
    assertEquals("4.2", rewritten.getPackage().getImplementationVersion());
    assertTrue(rewritten.getPackage().isSealed());
  }

  @Test
  void aMultiReleaseJarIsJudgedAndRewrittenInTheVersionThatRuns() throws Exception {
    Path old = compile(folder.resolve("old"), env("", "return 0;")).resolve("app/Env.class");
    Path current = compile(folder.resolve("current"), COUNTING).resolve("app/Env.class");
    Map<String, Path> entries =
        Map.of("app/Env.class", old, "META-INF/versions/17/app/Env.class", current);
    assertKeptApart(isolate(jar("Multi-Release: true\n", entries)));
  }

  @Test
  void instancesMadeOnSeveralThreadsAreKeptApart() throws Exception {
    String step =
        "return (Integer) Class.forName(\"app.Counter\").getMethod(\"next\").invoke(null);";
    Isolation isolation = isolate(compile(folder, Fixture.COUNTER, env("", step)));
    Callable<Integer> firstStep = () -> step(isolation);
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<Integer> count : threads.invokeAll(Collections.nCopies(64, firstStep))) {
        assertEquals(1, count.get());
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void aClassWithNoClassFileIsRefusedUnlessDeclared() throws Exception {
    URL[] path = {compile(folder, COUNTING).toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path)) {
      Class<?> environment = loader.loadClass("app.Env");
      Files.delete(folder.resolve("app/Env.class"));
      Exception refusal =
          assertThrows(IllegalArgumentException.class, () -> Isolation.of(environment, List.of()));
      assertTrue(refusal.getMessage().contains("app.Env"));
      assertEquals(environment, Isolation.of(environment, List.of("app.*")).environment());
    }
  }

  @Test
  void closingAnInstanceRunsItsShutdownHooksAndFreesItsStaticState() throws Exception {
    String members =
        """
        static int[] state = new int[1];
        public static Object start() {
          Runtime.getRuntime().addShutdownHook(new Thread(() -> Ended.count += state.length));
          return state; }
        """;
    String ended = "public class Ended { public static int count; }";
    Isolation isolation =
        isolate(compile(folder, ended, env(members, "return Ended.count;")), "app.Ended");
    WeakReference<Object> state = useAndClose(isolation);
    assertEquals(1, step(isolation));
    for (int i = 0; i < 10 && !state.refersTo(null); i++) {
      System.gc();
    }
    assertNull(state.get());
  }

  @ParameterizedTest
  @ValueSource(ints = {Opcodes.V1_1, Opcodes.V1_5, Opcodes.V1_6})
  void oldClassFilesAreKeptApart(int version) throws Exception {
    String constants = "public interface Old { int[] CELL = new int[Math.abs(1) > 0 ? 1 : 2]; }";
    String counter =
        "public class Counter { static int n; public static synchronized int next() {"
            + " synchronized (Old.CELL) { return ++n == ++Old.CELL[0] ? n : -1; } } }";
    compile(folder, constants, counter, env("", "return Counter.next();"));
    setVersion(folder.resolve("app/Old.class"), version);
    setVersion(folder.resolve("app/Counter.class"), version);
    assertKeptApart(isolate(folder));
  }

  @Test
  void aSeedThatOnlySometimesComesFromTheClockIsKept() throws Exception {
    String step =
        "Math.random(); long seed = 3;"
            + " return new Random(seed != 0 ? seed : System.currentTimeMillis()).nextInt();";
    setVersion(compile(folder, env("", step)).resolve("app/Env.class"), Opcodes.V1_5);
    assertEquals(new java.util.Random(3).nextInt(), step(isolate(folder)));
  }

  @Test
  void aSerializedCopyOfAnUnseededRandomRollsLikeItsOriginal() throws Exception {
    String step =
        """
        Random original = new Random();
        var bytes = new java.io.ByteArrayOutputStream();
        try (var out = new java.io.ObjectOutputStream(bytes)) { out.writeObject(original); }
        var in = new java.io.ObjectInputStream(new java.io.ByteArrayInputStream(bytes.toByteArray()));
        return ((Random) in.readObject()).nextInt() - original.nextInt();
        """;
    assertEquals(0, step(isolate(compile(folder, env("", step)))));
  }

  @Test
  void aMethodNearTheLimitOfItsSizeIsStillKeptApart() throws Exception {
    String members = "static int n; static final int[] T = {0}; static void fill() {%s}";
    compile(folder, env(members.formatted("T[0] = n;".repeat(8000)), "n++; fill(); return T[0];"));
    assertKeptApart(isolate(folder));
  }

  @Test
  void aClassFileFromTheFutureIsRewrittenInItsOwnVersion() throws Exception {
    compile(folder, Fixture.COUNTER, env("", "return Counter.next();"));
    setVersion(folder.resolve("app/Counter.class"), 120);
    Isolation isolation = isolate(folder);
    assertTrue(isolation.causes().containsKey("app.Counter"));
    Error refusal = assertThrows(UnsupportedClassVersionError.class, () -> step(isolation));
    assertTrue(refusal.getMessage().contains("120"));
  }

  @Test
  void aClassFileThatCannotBeReadIsRefusedByName() throws Exception {
    Path counter =
        compile(folder, Fixture.COUNTER, env("", "return Counter.next();"))
            .resolve("app/Counter.class");
    Files.write(counter, Arrays.copyOf(Files.readAllBytes(counter), 40));
    Isolation isolation = isolate(folder);
    String message = assertThrows(LinkageError.class, () -> step(isolation)).getMessage();
    assertTrue(message.matches(".*app.Counter.*isolation=\"process\".*"), message);
  }

  @Test
  void aPluginInALoaderOfItsOwnSeesTheStaticStateOfItsInstance() throws Exception {
    Path plugins = Files.createDirectories(folder.resolve("plugins/app")).getParent();
    String members =
        """
        final IntSupplier plugin = (IntSupplier) new java.net.URLClassLoader(new java.net.URL[] {
                new java.net.URL("%s")}, Env.class.getClassLoader())
            .loadClass("app.Plugin").getConstructor().newInstance();
        public Env() throws Exception {}
        """
            .formatted(plugins.toUri());
    compile(
        folder,
        "public class Host { public static int n; }",
        "public class Plugin extends Host implements IntSupplier { static int own;"
            + " public int getAsInt() { return ++n == ++own ? 0 : -1; } }",
        env(members, "return plugin.getAsInt() + Host.n;"));
    Files.move(folder.resolve("app/Plugin.class"), plugins.resolve("app/Plugin.class"));
    assertKeptApart(isolate(folder));
  }

  @Test
  void aClassKeepsTheSignersOfItsJar() throws Exception {
    Path env = compile(folder, COUNTING).resolve("app/Env.class");
    String jar = jar("", Map.of("app/Env.class", env)).toString();
    String store = folder.resolve("keys").toString();
    run("keytool", store, "-genkeypair", "-alias", "a", "-keyalg", "EC", "-dname", "CN=a");
    run("jarsigner", store, jar, "a");
    Isolation isolation = isolate(Path.of(jar));
    assertKeptApart(isolation);
    assertEquals(1, isolation.environment().getSigners().length);
  }

  private static void run(String tool, String keyStore, String... arguments) throws Exception {
    String program = Path.of(System.getProperty("java.home"), "bin", tool).toString();
    ProcessBuilder builder =
        new ProcessBuilder(program, "-keystore", keyStore, "-storepass", "secret");
    builder.command().addAll(List.of(arguments));
    assertEquals(0, builder.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor());
  }

  private static WeakReference<Object> useAndClose(Isolation isolation) throws Exception {
    InstanceScope scope = isolation.newScope();
    scope.enter();
    Object state = isolation.environment().getMethod("start").invoke(null);
    scope.close();
    return new WeakReference<>(state);
  }

  /** Rewrites a class file with another version, and so without frames. */
  private static void setVersion(Path file, int version) throws Exception {
    ClassNode node = new ClassNode();
    new ClassReader(Files.readAllBytes(file)).accept(node, ClassReader.SKIP_FRAMES);
    node.version = version;
    ClassWriter writer = new ClassWriter(0);
    node.accept(writer);
    Files.write(file, writer.toByteArray());
  }

  private Path jar(String attributes, Map<String, Path> entries) throws Exception {
    Path jar = folder.resolve("app.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("META-INF/MANIFEST.MF"));
      out.write(("Manifest-Version: 1.0\n" + attributes).getBytes(StandardCharsets.UTF_8));
      for (Map.Entry<String, Path> entry : entries.entrySet()) {
        out.putNextEntry(new JarEntry(entry.getKey()));
        Files.copy(entry.getValue(), out);
      }
    }
    return jar;
  }
}
