package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.net.URL;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** Defines a system's classes, rewritten, once for all instances. */
final class SystemLoader extends PluginLoader {
  static {
    registerAsParallelCapable();
  }

  private final ClassPath classPath;

  /** Null where static state stays as it is. */
  private final Layouts layouts;

  private final BiFunction<String, byte[], byte[]> instrumenter;
  private final Map<String, Optional<Slot>> slots = new ConcurrentHashMap<>();
  private final Census census = new Census();
  private final AtomicBoolean driversLoaded = new AtomicBoolean();

  SystemLoader(
      ClassPath classPath, Layouts layouts, BiFunction<String, byte[], byte[]> instrumenter) {
    super(new URL[0], classPath.loader());
    this.classPath = classPath;
    this.layouts = layouts;
    this.instrumenter = instrumenter;
  }

  /** The loader itself or the nearest of its ancestors that is one of these; else null. */
  static SystemLoader above(ClassLoader loader) {
    return loader == null || loader instanceof SystemLoader
        ? (SystemLoader) loader
        : above(loader.getParent());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      String internal = name.replace('.', '/');
      boolean holder = internal.endsWith(Layout.HOLDER_SUFFIX) && layouts != null;
      int end = internal.length() - (holder ? Layout.HOLDER_SUFFIX.length() : 0);
      ClassFile file = name.contains("/") ? null : classPath.find(internal.substring(0, end));
      if (file == null || (holder && !layouts.of(file).hasHolder())) {
        return getParent().loadClass(name);
      }
      if (file.url() == null) {
        return defineGeneratedHolder(name, file, holder);
      }
      try {
        return define(name, file.url(), rewrite(file, holder));
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  private Class<?> defineGeneratedHolder(String name, ClassFile file, boolean holder)
      throws ClassNotFoundException {
    if (!holder) {
      throw new ClassNotFoundException(name); // Its definition failed.
    }
    byte[] bytes = rewrite(file, true);
    return defineClass(
        name, bytes, 0, bytes.length, loadClass(file.toString()).getProtectionDomain());
  }

  private byte[] rewrite(ClassFile file, boolean holder) {
    byte[] bytes = classPath.bytes(file);
    if (holder) {
      return ClassRewriter.holder(layouts.of(file), bytes, layouts);
    }
    bytes = instrumenter.apply(file.name(), bytes);
    try {
      try {
        return rewrite(file, bytes, false);
      } catch (MethodTooLargeException e) {
        return rewrite(file, bytes, true);
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      // These are ASM's words for a file that it cannot read, and for code that grew too large.
      if (layouts == null || layouts.isDeclared(file.name())) {
        return bytes;
      }
      throw new LinkageError(
          "cannot give each instance its own static state in %s (%s); use isolation=\"process\", or declare the class with share=[...] or --share"
              .formatted(file, e),
          e);
    }
  }

  private byte[] rewrite(ClassFile file, byte[] bytes, boolean compact) {
    ClassRewriter rewriter = new ClassRewriter(bytes, classPath, layouts, compact);
    return (layouts == null ? rewriter : rewriter.lay(layouts.of(file))).bytes();
  }

  /** Rewrites a class that keeps its own static fields, unless it is a copy of one of ours. */
  byte[] adapt(byte[] bytes) {
    ClassFile file = new ClassFile("", null, bytes);
    return !file.isReadable() || classPath.find(file.outline().name) != null
        ? bytes
        : new ClassRewriter(bytes, classPath, layouts).bytes();
  }

  /** Returns the class that another instance has generated already, if there is one of its name. */
  Class<?> defineGenerated(MethodHandles.Lookup lookup, byte[] bytes)
      throws IllegalAccessException {
    String internal = ClassFile.read(bytes, new ClassNode(), ClassReader.SKIP_CODE).name;
    String name = internal.replace('/', '.');
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      ClassFile earlier = classPath.find(internal);
      if (loaded == null) {
        classPath.addGenerated(internal, bytes.clone());
        return lookup.defineClass(rewrite(classPath.find(internal), false));
      }
      if (earlier != null
          && earlier.url() == null
          && Arrays.equals(classPath.bytes(earlier), bytes)) {
        return loaded;
      }
      throw new LinkageError(
          "duplicate class definition for %s; if instances generate different classes of one name, use isolation=\"process\""
              .formatted(name));
    }
  }

  /** The slot of the class of this binary name; null if it has no holder. */
  Slot slot(String name) {
    Optional<Slot> known = slots.get(name);
    if (known == null) {
      ClassFile file = layouts == null ? null : classPath.find(name.replace('.', '/'));
      Optional<Slot> made = Optional.empty();
      if (file != null && layouts.of(file).hasHolder()) {
        Class<?> type = Reflection.call(() -> loadClass(name));
        Class<?> holder = Reflection.call(() -> loadClass(name + Layout.HOLDER_SUFFIX));
        made = Optional.of(new Slot(layouts.of(file), type, holder));
      }
      slots.putIfAbsent(name, made);
      known = slots.get(name);
    }
    return known.orElse(null);
  }

  Census census() {
    return census;
  }

  boolean keepsApart(Class<?> type) {
    return layouts != null && !type.isHidden() && !layouts.isDeclared(Type.getInternalName(type));
  }

  /** True the first time only. */
  boolean claimDriverLoading() {
    return !driversLoaded.getAndSet(true);
  }

  /** The classes for which some instance has made a holder, and why. */
  Map<String, String> causes() {
    Map<String, String> causes = new TreeMap<>();
    for (Optional<Slot> slot : slots.values()) {
      if (slot.isPresent() && slot.get().isInUse()) {
        Layout layout = slot.get().layout();
        causes.put(
            layout.file().toString(),
            layout.isPure() ? "code that may change its static state has run" : layout.cause());
      }
    }
    return causes;
  }
}
