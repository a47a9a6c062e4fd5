package eu.iv4xr.rl.runtime;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the class that a command line names. A name from a client never comes here. */
final class EnvironmentClasses {
  private static final List<String> LISTS = List.of("bundled.txt", "multi-agent.txt");
  private static final int ENTRIES_SHOWN = 6;

  /** Marks an environment whose clients spend what is the owner's, such as a model's key. */
  private static final String NAMED_ONLY = "named-only";

  private EnvironmentClasses() {}

  /** The user's own class comes first, even if a bundled environment has its name. */
  static Class<?> find(String wanted) {
    return load(wanted)
        .or(() -> Optional.ofNullable(bundled().get(wanted)).flatMap(EnvironmentClasses::load))
        .orElseThrow(() -> notFound(wanted));
  }

  /** Loads a class without initialising it. A nested class may be written with a dot. */
  static Optional<Class<?>> load(String name) {
    try {
      return Optional.of(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
    } catch (ClassNotFoundException e) {
      int dot = name.lastIndexOf('.');
      return dot < 0
          ? Optional.empty()
          : load(name.substring(0, dot) + "$" + name.substring(dot + 1));
    } catch (LinkageError e) {
      throw new IllegalArgumentException(
          "cannot load " + name + " on Java " + Runtime.version().feature() + ": " + e, e);
    }
  }

  /** The bundled environments' class names by their names, the default first. */
  static Map<String, String> bundled() {
    Map<String, String> classes = new LinkedHashMap<>();
    rows().forEach(row -> classes.put(nameIn(row), row.get(1)));
    return classes;
  }

  /** The bundled names that a server offers when it is given none. */
  static List<String> servedByDefault() {
    return rows().filter(row -> !row.contains(NAMED_ONLY)).map(EnvironmentClasses::nameIn).toList();
  }

  /** Each has a name, a class, perhaps a reward threshold, and perhaps {@value #NAMED_ONLY}. */
  private static Stream<List<String>> rows() {
    return LISTS.stream()
        .flatMap(list -> read(list).lines())
        .map(line -> List.of(line.split(" ", -1)));
  }

  private static String nameIn(List<String> row) {
    return row.get(0).replaceFirst("-v\\d+$", "");
  }

  /** The library alone, without the bundled environments, has no lists. */
  private static String read(String name) {
    try (InputStream list =
        EnvironmentClasses.class.getResourceAsStream("/META-INF/iv4xrl/" + name)) {
      return list == null ? "" : new String(list.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static IllegalArgumentException notFound(String name) {
    List<String> entries =
        List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
    int shown = Math.min(ENTRIES_SHOWN, entries.size());
    String path =
        String.join(", ", entries.subList(0, shown))
            + (shown < entries.size() ? " and " + (entries.size() - shown) + " more" : "");
    return new IllegalArgumentException(
        "the class %s is not on the class path (%s). Give its full name, and add its jar or folder of classes to the class path; or give the path of its .java file; or use one of %s"
            .formatted(name, path, String.join(", ", bundled().keySet())));
  }
}
