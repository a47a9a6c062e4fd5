package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.runtime.isolation.ClassFile.Member;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/** The ways in which a class reaches code or fields that its bytecode does not name. */
final class HiddenCode {
  /** By JDK class, how the names of its reflective methods start. */
  private static final Map<String, List<String>> BY_NAME =
      Map.of(
          "java/lang/Class",
          List.of("forName", "getField", "getDeclaredField"),
          "java/lang/invoke/MethodHandles$Lookup",
          List.of("findClass", "findStatic", "findSetter", "findVarHandle", "define"),
          "java/lang/reflect/Proxy",
          List.of("newProxyInstance"),
          "java/util/ServiceLoader",
          List.of("load"),
          "java/io/ObjectInputStream",
          List.of("readObject", "readUnshared"),
          "java/beans/XMLDecoder",
          List.of("readObject"),
          "java/beans/Beans",
          List.of("instantiate"));

  private static final List<String> CALLS_BY_NAME =
      List.of(
          "java/lang/Class.newInstance",
          "java/lang/reflect/Constructor.newInstance",
          "java/lang/reflect/Method.invoke",
          "java/lang/invoke/MethodHandle.invoke",
          "java/lang/invoke/MethodHandle.invokeExact",
          "java/lang/invoke/MethodHandle.invokeWithArguments",
          "sun/misc/Unsafe.allocateInstance");

  private HiddenCode() {}

  /** Why this class may reach any class or any field; else null. */
  static String whyOpaque(ClassFile file) {
    if (file.whyUnreadable() != null) {
      return "the class file of " + file + " cannot be analysed (" + file.whyUnreadable() + ")";
    }
    for (Member member : file.mentionedMembers()) {
      if (isReflective(member)) {
        String owner = member.owner().substring(member.owner().lastIndexOf('/') + 1);
        return file + " uses reflection (" + owner + "." + member.name() + ")";
      }
    }
    return null;
  }

  /** Whether a class may call methods that its bytecode does not name. */
  static boolean callsByName(ClassFile file) {
    for (Member member : file.mentionedMembers()) {
      if (CALLS_BY_NAME.contains(member.owner() + "." + member.name())) {
        return true;
      }
    }
    return hasNativeMethods(file) || whyOpaque(file) != null;
  }

  static boolean hasNativeMethods(ClassFile file) {
    for (MethodNode method : file.outline().methods) {
      if ((method.access & Opcodes.ACC_NATIVE) != 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean loadsLibrary(String owner, String method) {
    return (owner.equals("java/lang/System") || owner.equals("java/lang/Runtime"))
        && (method.equals("load") || method.equals("loadLibrary"));
  }

  /** What to add to the cause of a copied class: advice if it has native code, else nothing. */
  static String nativeWarning(ClassFile file) {
    boolean isNative = hasNativeMethods(file);
    for (Member member : file.mentionedMembers()) {
      isNative |= loadsLibrary(member.owner(), member.name());
    }
    return isNative
        ? "; it has native code, which loads into one copy only: use isolation=\"process\""
        : "";
  }

  private static boolean isReflective(Member member) {
    for (String start : BY_NAME.getOrDefault(member.owner(), List.of())) {
      if (member.name().startsWith(start)) {
        return true;
      }
    }
    // Any subclass of ClassLoader may be the owner of these.
    return (member.name().equals("loadClass") || member.name().equals("defineClass"))
        && member.descriptor().endsWith(")Ljava/lang/Class;");
  }
}
