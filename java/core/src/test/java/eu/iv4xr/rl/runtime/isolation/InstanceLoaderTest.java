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

class InstanceLoaderTest {
  private static final String COUNTING = env("static int n;", "return ++n;");

  @TempDir Path folder;

  @Test
  void aCopyHasTheResourcesSourceAndPackageOfItsOriginal() throws Exception {
    Path env = compile(folder, COUNTING).resolve("app/Env.class");
    Path jar =
        jar(
            "Implementation-Version: 4.2\nSealed: true\n",
            Map.of("app/Env.class", env, "app/level.txt", folder.resolve("Env.java")));
    Class<?> copy = isolate(jar).classForNewInstance();
    assertEquals(InstanceLoader.class, copy.getClassLoader().getClass());
    assertNotNull(copy.getResource("level.txt"));
    assertEquals(jar.toUri(), copy.getProtectionDomain().getCodeSource().getLocation().toURI());
    assertEquals("4.2", copy.getPackage().getImplementationVersion());
    assertTrue(copy.getPackage().isSealed());
  }

  @Test
  void aMultiReleaseJarIsJudgedAndCopiedInTheVersionThatRuns() throws Exception {
    Path old = compile(folder.resolve("old"), env("", "return 0;")).resolve("app/Env.class");
    Path current = compile(folder.resolve("current"), COUNTING).resolve("app/Env.class");
    Map<String, Path> entries =
        Map.of("app/Env.class", old, "META-INF/versions/17/app/Env.class", current);
    assertKeptApart(isolate(jar("Multi-Release: true\n", entries)));
  }

  @Test
  void aCopyIsCollectedOnceItsInstanceIsDropped() throws Exception {
    Isolation isolation = isolate(compile(folder, COUNTING));
    WeakReference<ClassLoader> loader = useAndDrop(isolation);
    for (int i = 0; i < 10 && !loader.refersTo(null); i++) {
      System.gc();
    }
    assertNull(loader.get());
    assertKeptApart(isolation);
  }

  @Test
  void instancesMadeOnSeveralThreadsAreKeptApart() throws Exception {
    String step =
        "return (Integer) Class.forName(\"app.Counter\").getMethod(\"next\").invoke(null);";
    Isolation isolation = isolate(compile(folder, Fixture.COUNTER, env("", step)));
    Callable<Integer> firstStep = () -> step(isolation.classForNewInstance());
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
  void theCauseOfACopiedClassWithNativeCodePointsToProcesses() throws Exception {
    compile(folder, env("static int n; native void tick();", "return n;"));
    assertTrue(isolate(folder).causes().get("app.Env").contains("isolation=\"process\""));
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
      assertEquals(environment, Isolation.of(environment, List.of("app.*")).classForNewInstance());
    }
  }

  private static WeakReference<ClassLoader> useAndDrop(Isolation isolation) throws Exception {
    Class<?> copy = isolation.classForNewInstance();
    step(copy);
    return new WeakReference<>(copy.getClassLoader());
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
