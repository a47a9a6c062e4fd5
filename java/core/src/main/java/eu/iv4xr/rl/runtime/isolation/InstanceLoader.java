package eu.iv4xr.rl.runtime.isolation;

import java.net.URL;
import java.security.CodeSource;

/** One instance's class loader: it defines the copied classes, and asks its parent for the rest. */
final class InstanceLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final ClassPath classPath;
  private final CopyPlan plan;

  InstanceLoader(ClassLoader parent, ClassPath classPath, CopyPlan plan) {
    super(parent);
    this.classPath = classPath;
    this.plan = plan;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!plan.copies(name)) {
      return getParent().loadClass(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  /** The original, which is loaded but never initialised here, lends the copy its metadata. */
  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    Class<?> original = getParent().loadClass(name);
    byte[] bytes = classPath.find(name.replace('.', '/')).bytes();
    copyPackage(original);
    setClassAssertionStatus(name, original.desiredAssertionStatus());
    return defineClass(name, bytes, 0, bytes.length, original.getProtectionDomain());
  }

  private synchronized void copyPackage(Class<?> original) {
    Package from = original.getPackage();
    if (getDefinedPackage(from.getName()) != null) {
      return;
    }
    CodeSource source = original.getProtectionDomain().getCodeSource();
    URL sealBase = from.isSealed() && source != null ? source.getLocation() : null;
    definePackage(
        from.getName(),
        from.getSpecificationTitle(),
        from.getSpecificationVersion(),
        from.getSpecificationVendor(),
        from.getImplementationTitle(),
        from.getImplementationVersion(),
        from.getImplementationVendor(),
        sealBase);
  }
}
