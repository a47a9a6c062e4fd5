package eu.iv4xr.rl.runtime.isolation;

import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Rewrites the calls that would find a system's original classes, or define classes of their own.
 */
final class LoaderCalls {
  static final String URL_LOADER = "java/net/URLClassLoader";
  static final String PLUGIN_LOADER = Type.getInternalName(PluginLoader.class);

  private static final String LOADER = "Ljava/lang/ClassLoader;";
  private static final String CLASS = "Ljava/lang/Class;";
  private static final Set<String> LOADERS =
      Set.of("java/lang/ClassLoader", "java/security/SecureClassLoader", URL_LOADER);

  private LoaderCalls() {}

  /** Returns whether the call was one of them. */
  static boolean rewrite(CallSite site, ClassPath classPath) {
    MethodInsnNode call = site.call();
    if (call.desc.equals("()" + LOADER) && call.name.matches("get(System|Context)ClassLoader")) {
      // The JDK gives the threads of a work-stealing pool the system class loader as their context.
      site.after(ownLoader(site));
    } else if (call.owner.equals("java/util/ServiceLoader")
        && call.name.equals("load")
        && call.desc.startsWith("(" + CLASS + ")")) {
      site.before(
          Instructions.callStatic(Thread.class, "currentThread", "()Ljava/lang/Thread;"),
          new MethodInsnNode(
              Opcodes.INVOKEVIRTUAL,
              "java/lang/Thread",
              "getContextClassLoader",
              "()" + LOADER,
              false),
          ownLoader(site));
      call.desc = call.desc.replace(")", LOADER + ")");
    } else if (LOADERS.contains(call.owner) && call.name.matches("<init>|newInstance")) {
      makeLoader(site);
    } else if (call.name.equals("defineClass")
        && call.desc.startsWith("(Ljava/lang/String;[BII")
        && call.getOpcode() != Opcodes.INVOKESTATIC
        && LOADERS.contains(classPath.foreignBase(call.owner))
        && classPath.lineage(call.owner).stream()
            .noneMatch(file -> declares(classPath, file, call))) {
      defineInOwnLoader(site);
    } else if (call.name.startsWith("defineHiddenClass") && call.owner.endsWith("$Lookup")) {
      site.before(site.spill(), site.operand(0), site.operand(0), site.operand(1));
      site.before(hook("adapt", "(L" + call.owner + ";[B)[B"), site.operandsFrom(2));
    } else if (call.owner.equals("java/sql/DriverManager")
        && call.name.matches("get(Connection|Drivers?)|drivers")) {
      site.before(site.caller(), hook("loadDrivers", "(" + CLASS + ")V"));
    } else {
      return false;
    }
    return true;
  }

  private static boolean declares(ClassPath classPath, ClassFile file, MethodInsnNode call) {
    return classPath.methods(file).stream()
        .anyMatch(method -> method.name.equals(call.name) && method.desc.equals(call.desc));
  }

  /** A loader that names no parent would get the JVM's system class loader. */
  private static void makeLoader(CallSite site) {
    MethodInsnNode call = site.call();
    if (!call.desc.substring(0, call.desc.indexOf(')')).contains(LOADER)) {
      site.before(
          Instructions.callStatic(ClassLoader.class, "getSystemClassLoader", "()" + LOADER),
          ownLoader(site));
      call.desc = call.desc.replace(")", LOADER + ")");
    }
    if (call.owner.equals(URL_LOADER)) {
      call.owner = PLUGIN_LOADER;
    }
  }

  private static void defineInOwnLoader(CallSite site) {
    site.before(site.spill(), site.operand(0), site.operand(1));
    site.before(site.operand(0), site.operand(2), site.operand(3), site.operand(4));
    site.before(hook("adapt", "(" + LOADER + "[BII)[B"));
    site.before(Opcodes.DUP, Opcodes.ARRAYLENGTH, Opcodes.ICONST_0, Opcodes.SWAP);
    site.before(site.operandsFrom(5));
  }

  private static InsnList ownLoader(CallSite site) {
    return Instructions.of(
        site.caller(), hook("systemClassLoader", "(" + LOADER + CLASS + ")" + LOADER));
  }

  private static MethodInsnNode hook(String name, String descriptor) {
    return Instructions.callStatic(Loading.class, name, descriptor);
  }
}
