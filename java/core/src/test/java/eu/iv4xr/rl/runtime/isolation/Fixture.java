package eu.iv4xr.rl.runtime.isolation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** Compiles a user's classes. Class {@code app.Env} stands in for an environment. */
final class Fixture {
  private static final Pattern NAME = Pattern.compile("(?:class|interface|enum|record) (\\w+)");
  private static final String IMPORTS =
      """
      import eu.iv4xr.rl.environment.generic.*;
      import java.util.*;
      import java.util.function.*;
      """;

  static final String COUNTER =
      "public class Counter { static int count; public static int next() { return ++count; } }";

  private Fixture() {}

  /** The source of Env, with these members and these statements for a step. */
  static String env(String members, String step) {
    return "public class Env implements IntSupplier { %s public int getAsInt() { try { %s }"
            .formatted(members, step)
        + " catch (Exception e) { throw new IllegalStateException(e); } } }";
  }

  /** Compiles one type a source, in package {@code app} unless it names another. */
  static Path compile(Path folder, String... sources) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
    for (String source : sources) {
      String whole = source.startsWith("package ") ? source : "package app;" + source;
      Matcher name = NAME.matcher(source);
      name.find();
      Path file = Files.createDirectories(folder).resolve(name.group(1) + ".java");
      arguments.add(Files.writeString(file, whole.replaceFirst(";", ";" + IMPORTS)).toString());
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertEquals(0, status, errors.toString(StandardCharsets.UTF_8));
    return folder;
  }

  static Class<?> load(Path classes, String name) throws Exception {
    URL[] path = {classes.toUri().toURL()};
    return new URLClassLoader(path, Fixture.class.getClassLoader()).loadClass(name);
  }

  static Isolation isolate(Path classes, String... shared) throws Exception {
    return Isolation.of(load(classes, "app.Env"), List.of(shared));
  }

  /** Makes an instance as the runtime does. It enters its scope for each step. */
  static IntSupplier instance(Isolation isolation) {
    InstanceScope scope = isolation.newScope();
    IntSupplier made =
        scope.call(
            () ->
                (IntSupplier)
                    Reflection.call(() -> isolation.environment().getConstructor().newInstance()));
    return () -> scope.call(made::getAsInt);
  }

  /** The first step of a new instance. */
  static int step(Isolation isolation) {
    return instance(isolation).getAsInt();
  }

  /**
   * For fixtures whose step counts from 1: state lasts in an instance, and a second starts afresh.
   */
  static void assertKeptApart(Isolation isolation) {
    IntSupplier first = instance(isolation);
    assertEquals(
        List.of(1, 2, 1, 3),
        List.of(first.getAsInt(), first.getAsInt(), step(isolation), first.getAsInt()));
  }

  static void assertUnchanged(Path classes, String... shared) throws Exception {
    Class<?> environment = load(classes, "app.Env");
    Isolation isolation = Isolation.of(environment, List.of(shared));
    assertEquals(Map.of(), isolation.causes());
    assertSame(environment, isolation.environment());
  }
}
