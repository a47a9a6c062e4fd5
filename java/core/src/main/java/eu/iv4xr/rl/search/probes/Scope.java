package eu.iv4xr.rl.search.probes;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The classes whose coverage counts. Names are internal ones, such as {@code com/acme/Shop}. */
public final class Scope {
  private static final String SUFFIX = ".class";
  private static final String OURS = "eu/iv4xr/rl/";
  private static final String BUNDLED = "eu.iv4xr.rl.environment.";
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

  private final String description;
  private final Predicate<String> test;
  private final Predicate<Path> entries;

  private Scope(String description, Predicate<String> test, Predicate<Path> entries) {
    this.description = description;
    this.test = test;
    this.entries = entries;
  }

  /**
   * The classes that patterns with {@code *} and {@code ?} name, with their nested classes. No
   * wildcard takes in iv4xrl itself; a bundled environment must be asked for by its package.
   */
  public static Scope of(List<String> patterns) {
    Pattern all = compile(patterns);
    Pattern own = compile(patterns.stream().filter(each -> each.startsWith(BUNDLED)).toList());
    return new Scope(
        String.join(", ", patterns),
        name -> (name.startsWith(OURS) ? own : all).matcher(name).matches(),
        entry -> true);
  }

  private static Pattern compile(List<String> patterns) {
    StringJoiner choices = new StringJoiner("|", "(", ")(\\$.*)?");
    for (String pattern : patterns) {
      if (!pattern.matches("(?U)[\\w$.*?]+")) {
        throw new IllegalArgumentException(
            "the coverage pattern '%s' is not a class name with wildcards, such as 'com.acme.*'"
                .formatted(pattern));
      }
      choices.add(
          pattern.replace('.', '/').replace("$", "\\$").replace('?', '.').replace("*", ".*"));
    }
    return Pattern.compile(choices.toString());
  }

  /**
   * The project around an environment: the class path's folders, and the jar that holds the
   * environment. If those hold nothing else, the system must be a library, and all classes count.
   */
  public static Scope around(Class<?> environment) {
    if (environment.getName().startsWith(BUNDLED)) {
      return of(List.of("*", environment.getPackageName() + ".*"));
    }
    ClassLoader loader = environment.getClassLoader();
    String own = environment.getName().replace('.', '/');
    String home = origin(loader, own);
    Scope project =
        new Scope(
            "the project's classes",
            name -> {
              String origin = name.startsWith(OURS) ? "" : origin(loader, name);
              return origin.startsWith("file:") || (!origin.isEmpty() && origin.equals(home));
            },
            entry -> Files.isDirectory(entry) || home.endsWith("/" + entry.getFileName()));
    String outermost = own.split("\\$", -1)[0];
    Predicate<String> other = name -> !name.split("\\$", -1)[0].equals(outermost);
    return project.classFiles(other, 1).isEmpty() ? of(List.of("*")) : project;
  }

  /** The address of a class's file, or of the jar that holds it. */
  private static String origin(ClassLoader loader, String name) {
    URL url = loader.getResource(name + SUFFIX);
    String text = url == null ? "" : url.toString();
    return text.contains("!/") ? text.substring(0, text.lastIndexOf("!/")) : text;
  }

  public boolean includes(String name) {
    for (String prefix : NEVER) {
      if (name.startsWith(prefix)) {
        return false;
      }
    }
    return test.test(name);
  }

  /** Why nothing could be measured, if no class on the class path is in scope. */
  public Optional<String> whyEmpty() {
    return classFiles(name -> true, 1).isEmpty()
        ? Optional.of(
            "the coverage patterns ("
                + description
                + ") match no class on the class path; write them as com.acme.* or com.acme.Shop")
        : Optional.empty();
  }

  /** The class files in scope on the class path. */
  public Map<String, byte[]> classFiles() {
    return classFiles(name -> true, Integer.MAX_VALUE);
  }

  private Map<String, byte[]> classFiles(Predicate<String> wanted, int most) {
    Map<String, byte[]> found = new TreeMap<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry);
      try {
        if (found.size() == most || !entries.test(path)) {
          continue;
        }
        if (Files.isDirectory(path)) {
          read(path, wanted, most, found);
        } else if (Files.isRegularFile(path) && entry.matches(".*\\.(jar|zip)")) {
          String release = String.valueOf(Runtime.version().feature());
          try (FileSystem jar =
              FileSystems.newFileSystem(path, Map.of("releaseVersion", release))) {
            read(jar.getPath("/"), wanted, most, found);
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException("cannot read " + entry, e);
      }
    }
    return found;
  }

  private void read(Path root, Predicate<String> wanted, int most, Map<String, byte[]> found)
      throws IOException {
    try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      for (Iterator<Path> each = files.iterator(); found.size() < most && each.hasNext(); ) {
        Path file = each.next();
        String relative = root.relativize(file).toString().replace(File.separatorChar, '/');
        String name = relative.substring(0, Math.max(0, relative.length() - SUFFIX.length()));
        if (relative.endsWith(SUFFIX)
            && wanted.test(name)
            && !found.containsKey(name)
            && includes(name)) {
          found.put(name, Files.readAllBytes(file));
        }
      }
    }
  }

  @Override
  public String toString() {
    return description;
  }
}
