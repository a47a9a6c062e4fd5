package eu.iv4xr.rl.coverage;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jacoco.core.runtime.WildcardMatcher;

/** The classes that are measured: those that the system property {@code iv4xrl.coverage} names. */
final class Scope {
  private static final String SUFFIX = ".class";
  private static final String BUNDLED = "eu/iv4xr/rl/environment/";
  private static final List<String> NEVER =
      List.of(
          "java/",
          "jdk/",
          "sun/",
          "com/sun/",
          "META-INF/",
          "module-info",
          // A Maven project runs with the libraries of its tests too.
          "org/junit/",
          "org/opentest4j/",
          "org/apiguardian/");

  private final String patterns = System.getProperty("iv4xrl.coverage", "*");
  private final WildcardMatcher matcher = matcher("");
  private final WildcardMatcher ownMatcher = matcher(BUNDLED);

  /** A class's pattern takes in its nested classes. */
  private WildcardMatcher matcher(String prefix) {
    return new WildcardMatcher(
        Arrays.stream(patterns.replace('.', '/').split(":", -1))
            .filter(pattern -> pattern.startsWith(prefix))
            .map(pattern -> pattern + ":" + pattern + "$*")
            .collect(Collectors.joining(":")));
  }

  /** No wildcard takes in iv4xrl itself; a bundled environment must be asked for by its package. */
  boolean includes(String name) {
    for (String prefix : NEVER) {
      if (name.startsWith(prefix)) {
        return false;
      }
    }
    return (name.startsWith("eu/iv4xr/rl/") ? ownMatcher : matcher).matches(name);
  }

  /** The class files in scope on the class path, by their names with slashes. */
  Map<String, byte[]> classFiles(int most) throws IOException {
    Map<String, byte[]> found = new TreeMap<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry);
      if (found.size() == most) {
        break;
      } else if (Files.isDirectory(path)) {
        read(path, found, most);
      } else if (entry.endsWith(".jar") || entry.endsWith(".zip")) {
        String release = String.valueOf(Runtime.version().feature());
        try (FileSystem jar = FileSystems.newFileSystem(path, Map.of("releaseVersion", release))) {
          read(jar.getPath("/"), found, most);
        }
      }
    }
    return found;
  }

  private void read(Path root, Map<String, byte[]> found, int most) throws IOException {
    try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(f -> f.toString().endsWith(SUFFIX)).toList()) {
        String relative = root.relativize(file).toString().replace(File.separatorChar, '/');
        String name = relative.substring(0, relative.length() - SUFFIX.length());
        if (found.size() < most && includes(name) && !found.containsKey(name)) {
          found.put(name, Files.readAllBytes(file));
        }
      }
    }
  }

  @Override
  public String toString() {
    return patterns.replace(":", ", ");
  }
}
