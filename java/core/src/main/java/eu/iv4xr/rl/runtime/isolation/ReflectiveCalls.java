package eu.iv4xr.rl.runtime.isolation;

import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Rewrites the calls that reach static fields, or initialise or define classes, by reflection. */
final class ReflectiveCalls {
  private static final String FIELD = "java/lang/reflect/Field";
  private static final String LOOKUP = "java/lang/invoke/MethodHandles$Lookup";
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String HANDLE = "Ljava/lang/invoke/MethodHandle;";
  private static final String METHOD = "Ljava/lang/reflect/Method;";
  private static final Pattern FIELD_ACCESS =
      Pattern.compile("[gs]et(Boolean|Byte|Char|Short|Int|Long|Float|Double)?");

  private ReflectiveCalls() {}

  static boolean reachesFields(String owner, String name) {
    return switch (owner) {
      case FIELD -> FIELD_ACCESS.matcher(name).matches();
      case LOOKUP -> name.matches("(findStatic|unreflect)(Getter|Setter|VarHandle)");
      case "sun/misc/Unsafe" -> name.startsWith("staticField");
      default -> false;
    };
  }

  /** Returns whether the call was one of them. */
  static boolean rewrite(CallSite site) {
    MethodInsnNode call = site.call();
    if (reachesFields(call.owner, call.name)) {
      rewriteFieldAccess(site);
    } else if (call.owner.equals("java/lang/invoke/VarHandle") && hasNoCoordinates(call)) {
      String descriptor = "(L" + call.owner + ";Ljava/lang/String;)" + HANDLE;
      site.before(site.spill(), site.operand(0), new LdcInsnNode(call.name));
      site.before(hook("invoker", descriptor), site.operandsFrom(1));
      call.owner = "java/lang/invoke/MethodHandle";
      call.name = "invoke";
    } else {
      return rewriteClassAccess(site);
    }
    return true;
  }

  private static boolean rewriteClassAccess(CallSite site) {
    MethodInsnNode call = site.call();
    MethodInsnNode initialised = loading("initialised", "(Ljava/lang/Class;Z)Ljava/lang/Class;");
    switch (call.owner + "." + call.name + Type.getArgumentCount(call.desc)) {
      case "java/lang/Class.forName1", LOOKUP + ".ensureInitialized1" ->
          site.after(Opcodes.ICONST_1, initialised);
      case "java/lang/Class.forName3" -> {
        site.before(site.keep());
        site.after(site.operand(1), initialised);
      }
      case LOOKUP + ".defineClass1" -> site.redirect(Loading.class, LOOKUP);
      case "java/lang/reflect/Method.invoke2" -> {
        site.before(site.spill(), site.operand(0), loading("method", "(" + METHOD + ")" + METHOD));
        site.before(site.operand(1), site.operand(0), site.operand(1), site.operand(2));
        site.before(loading("arguments", "(" + METHOD + OBJECT + "[" + OBJECT + ")[" + OBJECT));
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private static void rewriteFieldAccess(CallSite site) {
    MethodInsnNode call = site.call();
    Type result = Type.getReturnType(call.desc);
    if (call.name.endsWith("VarHandle")) {
      site.redirect(HeldFields.class, LOOKUP);
      return;
    }
    if (call.owner.equals(FIELD)) {
      site.before(site.spill(), site.operand(0), site.operand(1));
      site.before(hook("target", "(" + OBJECT + ")" + OBJECT), site.operandsFrom(2));
    } else {
      site.before(site.keep());
    }
    if (call.owner.equals(LOOKUP)) {
      site.after(site.operand(0), hook("accessor", "(" + HANDLE + "L" + LOOKUP + ";)" + HANDLE));
    } else if (!call.owner.equals(FIELD)) {
      String descriptor = "(" + result + OBJECT + "L" + FIELD + ";)" + result;
      site.after(site.operand(0), site.operand(1), hook(call.name, descriptor));
    } else if (call.name.startsWith("get")) {
      site.after(
          convert(adapter -> adapter.valueOf(result)),
          site.operand(0),
          new LdcInsnNode(call.name),
          hook("read", "(" + OBJECT + "L" + FIELD + ";Ljava/lang/String;)" + OBJECT),
          convert(adapter -> adapter.unbox(result)));
    } else {
      site.before(site.operand(0), hook("prepareWrite", "(L" + FIELD + ";)V"));
      site.after(
          site.operand(0),
          site.operand(2),
          convert(adapter -> adapter.valueOf(Type.getArgumentTypes(call.desc)[1])),
          hook("write", "(L" + FIELD + ";" + OBJECT + ")V"));
    }
  }

  private static InsnList convert(Consumer<GeneratorAdapter> conversion) {
    MethodNode code = new MethodNode();
    conversion.accept(new GeneratorAdapter(code, Opcodes.ACC_STATIC, "convert", "()V"));
    return code.instructions;
  }

  /** Only a handle on a static field is called with nothing but values. */
  private static boolean hasNoCoordinates(MethodInsnNode call) {
    int values;
    if (call.name.matches("get(Volatile|Acquire|Opaque)?")) {
      values = 0;
    } else if (call.name.matches("set(Volatile|Release|Opaque)?|getAnd.*")) {
      values = 1;
    } else {
      values = call.name.matches("(weakC|c)ompareAnd.*") ? 2 : -1;
    }
    return Type.getArgumentCount(call.desc) == values;
  }

  private static MethodInsnNode loading(String name, String descriptor) {
    return Instructions.callStatic(Loading.class, name, descriptor);
  }

  private static MethodInsnNode hook(String name, String descriptor) {
    return Instructions.callStatic(HeldFields.class, name, descriptor);
  }
}
