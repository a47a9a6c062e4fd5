package eu.iv4xr.rl.runtime.isolation;

import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Proves that a static initialiser is pure: it gives every instance the same values, whenever it
 * runs, and changes nothing but its own class's fields.
 */
final class Purity extends CallWalk {
  private static final int MOST_METHODS = 300;

  /** Classes outside the system that only compute, but for the methods in {@link #IMPURE}. */
  private static final Pattern PURE =
      Pattern.compile(
          """
          \\[.*|java/lang/(Object|Enum|Record|String(Builder|Buffer)?|CharSequence|(Strict)?Math\
          |Number|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Iterable|Comparable\
          |Class|Throwable|\\w+(Exception|Error))\\..*\
          |java/lang/(Inheritable)?ThreadLocal\\.(<init>|withInitial)\
          |java/lang/System\\.(arraycopy|getLogger|getenv|lineSeparator)\
          |java/lang/invoke/MethodHandles(\\.lookup|\\$Lookup\\.find(VarHandle|Virtual))\
          |java/lang/invoke/MethodType\\..*|java/nio/charset/Charset\\..*\
          |java/util/((function|regex|stream|random|concurrent/atomic|concurrent/locks)/)?[\\w$]+\\..*\
          |java/util/concurrent/(Concurrent|CopyOnWrite|TimeUnit\\.to).*\
          |java/(math|time|text|awt/geom)/.*|java/awt/(Color|Font|BasicStroke)\\..*\
          |eu/iv4xr/rl/environment/(generic|derived|world)/.*|.*\\.(getLogger|getLog)\
          """);

  private static final Pattern IMPURE =
      Pattern.compile(
          """
          java/util/(Timer|ServiceLoader|Scanner|Formatter|ResourceBundle|Date|\\w*Calendar)\\..*\
          |java/time/\\w*(Clock|Source)\\..*|java/util/concurrent/locks/LockSupport\\..*\
          |java/lang/Class\\.(forName|newInstance|getEnumConstants|getResource.*)\
          |.*/NumpyRandom\\..*\
          |.*\\.(now|randomUUID|setDefault|printStackTrace|parallel\\w*)\
          """);

  private static final Set<String> READS_PROPERTY =
      Set.of(
          "java/lang/System.getProperty",
          "java/lang/Boolean.getBoolean",
          "java/lang/Integer.getInteger",
          "java/lang/Long.getLong");

  private final Layouts layouts;
  private final ClassFile subject;
  private String whyImpure;
  private boolean makesUnseededRandom;
  private boolean draws;
  private boolean makesMutableObjects;
  private boolean makesImmutableObjects;

  Purity(Layouts layouts, ClassFile subject) {
    super(layouts.classPath());
    this.layouts = layouts;
    this.subject = subject;
    use(subject);
    reachInitialiser(subject);
    if (!walk(MOST_METHODS)) {
      reject("runs more code than is examined");
    } else if (makesUnseededRandom && draws) {
      reject("draws random numbers");
    }
  }

  /** What the initialiser does that is not pure; else null. */
  String whyImpure() {
    return whyImpure;
  }

  /** Whether it makes any object of the system's, or any lambda, that could change. */
  boolean makesMutableObjects() {
    return makesMutableObjects;
  }

  /** Whether it makes an object of the system's that could be a constant, enums' aside. */
  boolean makesImmutableObjects() {
    return makesImmutableObjects;
  }

  private void reject(String reason) {
    if (whyImpure == null) {
      whyImpure = reason;
    }
  }

  @Override
  boolean isSettled() {
    return whyImpure != null;
  }

  @Override
  void enter(Body body) {
    if (body.is(Opcodes.ACC_NATIVE)) {
      reject("calls " + body);
    }
  }

  @Override
  void initialise(ClassFile file) {
    if (!file.equals(subject) && file.hasInitialiser() && !layouts.isKnownPure(file)) {
      reject("initialises " + file);
    }
  }

  @Override
  void inspect(Body body, AbstractInsnNode instruction) {
    if (instruction instanceof FieldInsnNode access) {
      access(access);
    } else if (instruction.getOpcode() == Opcodes.ATHROW) {
      // Elsewhere it is nearly always a check of arguments, or the end of a finally block.
      if (body.isInitialiser()) {
        reject("may throw");
      }
    } else if (instruction.getOpcode() == Opcodes.NEW) {
      String made = ((TypeInsnNode) instruction).desc;
      if (classPath.find(made) != null) {
        boolean immutable = layouts.types().containsExactly(made);
        makesMutableObjects |= !immutable;
        makesImmutableObjects |= immutable && classPath.enumOf(made) == null;
      }
    } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      if (!dynamic.bsm.getOwner().equals(Instructions.LAMBDAS)) {
        allowCallbacks(); // Joining strings calls toString.
        return;
      }
      for (Type captured : Type.getArgumentTypes(dynamic.desc)) {
        makesMutableObjects |= !layouts.types().contains(captured);
      }
    }
  }

  private void access(FieldInsnNode access) {
    ClassPath.Declared declared = classPath.resolve(access);
    if (declared == null) {
      if (access.getOpcode() == Opcodes.PUTSTATIC || access.owner.equals("java/lang/System")) {
        reject("uses " + access.owner.replace('/', '.') + "." + access.name);
      }
      return;
    }
    ClassFile owner =
        Instructions.isStatic(access) ? declared.owner() : classPath.enumOf(access.owner);
    if (owner == null || owner.equals(subject)) {
      return;
    }
    Type type = Type.getType(access.desc);
    if (Instructions.writes(access)
        || !layouts.isKnownPure(owner)
        || !layouts.isSharedConstant(declared)
        || !meet(type)) {
      reject("uses " + declared);
    }
  }

  /** Takes in the methods of another class's constant, if its type tells which they are. */
  private boolean meet(Type type) {
    if (type.getSort() == Type.ARRAY) {
      // A constant array is a compiler's table, or is empty.
      return !layouts.types().contains(type.getElementType()) || meet(type.getElementType());
    }
    ClassFile file = type.getSort() == Type.OBJECT ? classPath.find(type.getInternalName()) : null;
    if (file == null) {
      return layouts.types().contains(type);
    }
    for (ClassFile each : file.isEnum() ? classPath.withBodies(file) : Set.of(file)) {
      instantiate(each.name());
    }
    return file.isEnum() || file.is(Opcodes.ACC_FINAL);
  }

  @Override
  void callOut(Body body, MethodInsnNode call, String owner) {
    String method = owner + "." + call.name;
    if (!call.name.equals("<init>") || !ImmutableTypes.STATELESS_BASES.contains(owner)) {
      allowCallbacks();
    }
    boolean unseeded = RandomCalls.isUnseeded(call);
    makesUnseededRandom |= unseeded;
    draws |= !call.name.equals("<init>") && (unseeded || (owner + call.desc).contains("Random"));
    boolean pure =
        READS_PROPERTY.contains(method)
            ? !layouts.instancesSetProperties()
            : PURE.matcher(method).matches() && !IMPURE.matcher(method).matches();
    if (!pure) {
      reject("calls " + method.replace('/', '.'));
    }
  }
}
