package eu.iv4xr.rl.tools;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.zip.ZipException;

/**
 * Finds the environments in jars and folders of classes, without running any of their code.
 *
 * <p>The argument is a folder whose {@code given.txt} lists the places to search. It gets their
 * names in {@code environments.txt}.
 */
public final class EnvironmentFinder {
  private EnvironmentFinder() {}

  public static void main(String[] arguments) throws IOException {
    Path out = Path.of(arguments[0]);
    try {
      Files.write(out.resolve("environments.txt"), find(given(out)));
    } catch (IOException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  /** A tool's paths come in a file, since thousands of them would not fit a command line. */
  static List<Path> given(Path out) throws IOException {
    return Files.readAllLines(out.resolve("given.txt")).stream().map(Path::of).toList();
  }

  /**
   * The names of the classes that a server can make, sorted.
   *
   * @throws IOException if there are none and a class that might be one cannot be loaded
   */
  static SortedSet<String> find(List<Path> places) throws IOException {
    List<URL> urls = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Path place : places) {
      urls.add(place.toUri().toURL());
      names.addAll(classesIn(place));
    }
    SortedSet<String> found = new TreeSet<>();
    String unloadable = null;
    try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new))) {
      for (String name : names) {
        try {
          if (isServable(Class.forName(name, false, loader))) {
            found.add(name);
          }
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
          unloadable = name + " cannot be loaded: " + e;
        }
      }
    }
    if (found.isEmpty() && unloadable != null) {
      throw new IOException("no environment was found, and " + unloadable);
    }
    return found;
  }

  private static List<String> classesIn(Path place) throws IOException {
    if (Files.isDirectory(place)) {
      return classesUnder(place);
    }
    try (FileSystem jar = FileSystems.newFileSystem(place)) {
      return classesUnder(jar.getPath("/"));
    } catch (ZipException | ProviderNotFoundException e) {
      throw new IOException(place + " is not a jar", e);
    }
  }

  private static List<String> classesUnder(Path root) throws IOException {
    String separator = root.getFileSystem().getSeparator();
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(
        root,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            files.add(file);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof FileSystemLoopException) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
    return files.stream()
        .map(file -> root.relativize(file).toString())
        // A hyphen marks what is no class: module-info, package-info and META-INF.
        .filter(file -> file.endsWith(".class") && !file.contains("-"))
        .map(file -> file.substring(0, file.lastIndexOf('.')).replace(separator, "."))
        .toList();
  }

  /** A fat jar holds the bundled environments too; those load from the server's jar. */
  private static boolean isServable(Class<?> type) {
    return RLEnvironment.class.isAssignableFrom(type)
        && !Modifier.isAbstract(type.getModifiers())
        && type.getCanonicalName() != null
        && type.getProtectionDomain() != RLEnvironment.class.getProtectionDomain()
        && Arrays.stream(type.getDeclaredConstructors())
            .map(constructor -> constructor.getParameterTypes())
            .anyMatch(taken -> taken.length == 0 || (taken.length == 1 && taken[0].isRecord()));
  }
}
