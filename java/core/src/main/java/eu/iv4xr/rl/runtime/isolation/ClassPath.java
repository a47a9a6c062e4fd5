package eu.iv4xr.rl.runtime.isolation;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The class files that could be copied: all that a loader offers but those of the JDK, of this
 * library and of logging libraries. Names are internal ones, such as {@code com/acme/Shop}.
 */
final class ClassPath {
  /** A process has one log. Copies of these would each open, and roll over, the same files. */
  private static final List<String> LOGGING =
      List.of(
          "org/slf4j/",
          "ch/qos/logback/",
          "org/apache/logging/",
          "org/apache/log4j/",
          "org/apache/commons/logging/");

  private static final List<String> LIBRARY =
      List.of(
          "eu/iv4xr/rl/environment/generic/",
          "eu/iv4xr/rl/environment/reflect/",
          "eu/iv4xr/rl/environment/derived/",
          "eu/iv4xr/rl/environment/world/",
          "eu/iv4xr/rl/environment/loop/",
          "eu/iv4xr/rl/environment/transform/",
          "eu/iv4xr/rl/environment/multi/",
          "eu/iv4xr/rl/environment/check/",
          "eu/iv4xr/rl/environment/testing/",
          "eu/iv4xr/rl/policy/",
          "eu/iv4xr/rl/shaded/",
          "eu/iv4xr/rl/tools/",
          "eu/iv4xr/rl/connector/",
          "eu/iv4xr/rl/runtime/");

  /** The agent's jar. Every copy of a measured class must call the one set of probes. */
  private static final String COVERAGE = "eu/iv4xr/rl/coverage/";

  private final ClassLoader loader;
  private final Map<String, ClassFile> files = new HashMap<>();

  ClassPath(ClassLoader loader) {
    this.loader = loader;
  }

  /** The file of a class, or null if the class is always shared or is missing. */
  synchronized ClassFile find(String name) {
    if (!files.containsKey(name)) {
      files.put(name, read(name));
    }
    return files.get(name);
  }

  boolean lacks(String name) {
    return find(name) == null && loader.getResource(name + ".class") == null;
  }

  /** A class, its superclasses in order, then its interfaces: those of them that have a file. */
  List<ClassFile> lineage(String name) {
    List<ClassFile> lineage = new ArrayList<>();
    for (ClassFile file = find(name);
        file != null && !lineage.contains(file);
        file = find(file.outline().superName)) {
      lineage.add(file);
    }
    for (int i = 0; i < lineage.size(); i++) {
      for (String implemented : lineage.get(i).outline().interfaces) {
        ClassFile file = find(implemented);
        if (file != null && !lineage.contains(file)) {
          lineage.add(file);
        }
      }
    }
    return lineage;
  }

  private ClassFile read(String name) {
    if (name.startsWith("java/") || name.startsWith(COVERAGE) || startsWithAny(name, LOGGING)) {
      return null;
    }
    URL url = loader.getResource(name + ".class");
    if (url == null || url.getProtocol().equals("jrt") || isInLibrary(name, url)) {
      return null;
    }
    // Unlike URL.openStream, this leaves the jar to be closed with its loader.
    try (InputStream in = loader.getResourceAsStream(name + ".class")) {
      return new ClassFile(name, in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + url, e);
    }
  }

  /** A user's class may sit in one of our packages, but not in our jar. */
  private static boolean isInLibrary(String name, URL url) {
    if (!startsWithAny(name, LIBRARY)) {
      return false;
    }
    String own = ClassPath.class.getName().replace('.', '/') + ".class";
    String ownUrl = ClassPath.class.getClassLoader().getResource(own).toString();
    return url.toString().startsWith(ownUrl.substring(0, ownUrl.length() - own.length()));
  }

  private static boolean startsWithAny(String name, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
