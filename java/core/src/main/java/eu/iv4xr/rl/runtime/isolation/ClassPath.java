package eu.iv4xr.rl.runtime.isolation;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * The class files of a system: all that a loader offers but those of the JDK and of this library.
 * Names are internal ones, such as {@code com/acme/Shop}.
 */
final class ClassPath {
  /** A field, and the class that declares it. */
  record Declared(ClassFile owner, FieldNode field) {
    boolean is(int accessFlags) {
      return (field.access & accessFlags) != 0;
    }

    @Override
    public String toString() {
      return owner + "." + field.name;
    }
  }

  /** A process has one log. A second set of these would open, and roll over, the same files. */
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
          "eu/iv4xr/rl/search/",
          "eu/iv4xr/rl/shaded/",
          "eu/iv4xr/rl/tools/",
          "eu/iv4xr/rl/connector/",
          "eu/iv4xr/rl/runtime/");

  /** The agent's jar. Every measured class must call the one set of probes. */
  private static final String COVERAGE = "eu/iv4xr/rl/coverage/";

  private static final int MOST_DECODED = 400;

  private final ClassLoader loader;
  private final boolean withLogging;
  private final Map<String, ClassFile> files = new HashMap<>();
  private final Map<String, byte[]> generated = new HashMap<>();
  private final Map<ClassFile, ClassNode> decoded = new LinkedHashMap<>(16, 0.75f, true);
  private boolean metUnreadable;

  /**
   * @param withLogging whether logging libraries count as part of the system
   */
  ClassPath(ClassLoader loader, boolean withLogging) {
    this.loader = loader;
    this.withLogging = withLogging;
  }

  static boolean isLogging(String name) {
    return startsWithAny(name, LOGGING);
  }

  ClassLoader loader() {
    return loader;
  }

  /** The file of a class, or null if the class is missing or is not the system's. */
  synchronized ClassFile find(String name) {
    if (!files.containsKey(name)) {
      URL url = locate(name);
      ClassFile file = url == null ? null : new ClassFile(name, url, read(name, url));
      files.put(name, file);
      metUnreadable |= file != null && !file.isReadable();
    }
    return files.get(name);
  }

  synchronized boolean hasMetUnreadable() {
    return metUnreadable;
  }

  synchronized void addGenerated(String name, byte[] bytes) {
    generated.put(name, bytes);
    files.put(name, new ClassFile(name, null, bytes));
  }

  boolean lacks(String name) {
    return find(name) == null && loader.getResource(name + ".class") == null;
  }

  synchronized byte[] bytes(ClassFile file) {
    return file.url() == null ? generated.get(file.name()) : read(file.name(), file.url());
  }

  /** A class's methods with their code, which the caller must not change. */
  synchronized List<MethodNode> methods(ClassFile file) {
    if (!file.isReadable()) {
      return List.of();
    }
    if (!decoded.containsKey(file)) {
      if (decoded.size() == MOST_DECODED) {
        decoded.remove(decoded.keySet().iterator().next());
      }
      int flags = ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES;
      decoded.put(file, ClassFile.read(bytes(file), new ClassNode(), flags));
    }
    return decoded.get(file).methods;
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

  /** The supertypes of a system's class that are the nearest outside the system. */
  List<String> foreignSupertypes(String name) {
    List<String> supertypes = new ArrayList<>();
    for (ClassFile file : lineage(name)) {
      supertypes.add(file.outline().superName);
      supertypes.addAll(file.outline().interfaces);
    }
    supertypes.removeIf(supertype -> find(supertype) != null);
    return supertypes;
  }

  /** The class itself or its nearest superclass that is not the system's. */
  String foreignBase(String name) {
    String base = name;
    for (ClassFile file : lineage(name)) {
      if (file.name().equals(base)) {
        base = file.outline().superName;
      }
    }
    return base;
  }

  /** The enum that a class is, or is the body of a constant of; else null. */
  ClassFile enumOf(String name) {
    ClassFile file = find(name);
    if (file != null && !file.isEnum()) {
      file = find(file.outline().superName);
    }
    return file != null && file.isEnum() ? file : null;
  }

  /** An enum, and the classes that are the bodies of its constants. */
  Set<ClassFile> withBodies(ClassFile enumeration) {
    Set<ClassFile> classes = new LinkedHashSet<>(List.of(enumeration));
    for (MethodNode method : methods(enumeration)) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction.getOpcode() == Opcodes.NEW
            && instruction instanceof TypeInsnNode made
            && enumeration.equals(enumOf(made.desc))) {
          classes.add(find(made.desc));
        }
      }
    }
    return classes;
  }

  /** Resolves a field as JVMS 5.4.3.2 does; null if it is not the system's. */
  Declared resolve(FieldInsnNode access) {
    return resolve(access.owner, access);
  }

  private Declared resolve(String owner, FieldInsnNode access) {
    ClassFile file = find(owner);
    if (file == null) {
      return null;
    }
    FieldNode own = file.field(access.name, access.desc);
    return own != null ? new Declared(file, own) : inherited(file.outline(), access);
  }

  /** The system's field that a class has from a supertype, unless it hides that field. */
  Declared inherited(ClassNode type, FieldInsnNode access) {
    if (type.fields.stream()
        .anyMatch(f -> f.name.equals(access.name) && f.desc.equals(access.desc))) {
      return null;
    }
    for (String implemented : type.interfaces) {
      Declared declared = resolve(implemented, access);
      if (declared != null) {
        return declared;
      }
    }
    return resolve(type.superName, access);
  }

  private URL locate(String name) {
    if (name.startsWith("java/")
        || name.startsWith("[")
        || name.startsWith(COVERAGE)
        || (!withLogging && isLogging(name))) {
      return null;
    }
    URL url = loader.getResource(name + ".class");
    return url == null || url.getProtocol().equals("jrt") || isInLibrary(name, url) ? null : url;
  }

  private byte[] read(String name, URL url) {
    // Unlike URL.openStream, this leaves a jar to be closed with its loader.
    try (InputStream in =
        loader instanceof URLClassLoader
            ? loader.getResourceAsStream(name + ".class")
            : url.openStream()) {
      if (in == null) {
        throw new IOException("its class loader no longer offers it");
      }
      return in.readAllBytes();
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

  static boolean startsWithAny(String name, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
