package eu.iv4xr.rl.runtime.isolation;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** The types whose values can never change, whatever code made them. */
final class ImmutableTypes {
  private static final Set<String> KNOWN =
      Set.of(
          """
          java/lang/String java/lang/Boolean java/lang/Character java/lang/Byte java/lang/Short \
          java/lang/Integer java/lang/Long java/lang/Float java/lang/Double java/lang/Class \
          java/math/BigDecimal java/math/BigInteger java/math/MathContext java/math/RoundingMode \
          java/util/regex/Pattern java/util/UUID java/util/Locale java/util/Currency \
          java/util/OptionalInt java/util/OptionalLong java/util/OptionalDouble \
          java/util/HexFormat java/util/concurrent/TimeUnit java/nio/ByteOrder \
          java/nio/charset/Charset java/nio/file/Path java/io/File java/net/URI \
          java/time/format/DateTimeFormatter java/time/temporal/ChronoUnit \
          java/awt/Color java/awt/Font java/awt/BasicStroke \
          java/lang/invoke/VarHandle java/lang/invoke/MethodHandle java/lang/invoke/MethodType \
          java/util/concurrent/atomic/AtomicIntegerFieldUpdater \
          java/util/concurrent/atomic/AtomicLongFieldUpdater \
          java/util/concurrent/atomic/AtomicReferenceFieldUpdater \
          java/lang/System$Logger java/util/logging/Logger java/util/logging/Level \
          org/slf4j/Logger org/slf4j/Marker org/apache/logging/log4j/Logger \
          org/apache/log4j/Logger org/apache/commons/logging/Log \
          eu/iv4xr/rl/environment/generic/DType eu/iv4xr/rl/environment/generic/Shape \
          eu/iv4xr/rl/environment/generic/RenderMode eu/iv4xr/rl/environment/generic/BoxSpace \
          eu/iv4xr/rl/environment/generic/DiscreteSpace eu/iv4xr/rl/environment/generic/TextSpace \
          eu/iv4xr/rl/environment/generic/MultiDiscreteSpace \
          eu/iv4xr/rl/environment/generic/MultiBinarySpace\
          """
              .split(" "));

  static final Set<String> STATELESS_BASES =
      Set.of("java/lang/Object", "java/lang/Record", "java/lang/Enum", "java/lang/Number");

  /** Of java.time's own types, a user can implement these with state. */
  private static final Set<String> CLOCKS = Set.of("java/time/Clock", "java/time/InstantSource");

  private final ClassPath classPath;
  private final Map<String, Boolean> exactTypes = new HashMap<>();

  ImmutableTypes(ClassPath classPath) {
    this.classPath = classPath;
  }

  /** Whether every value that a variable of this type can hold is immutable. */
  synchronized boolean contains(Type type) {
    if (type.getSort() != Type.OBJECT) {
      return type.getSort() != Type.ARRAY;
    }
    String name = type.getInternalName();
    ClassFile file = classPath.find(name);
    if (file == null) {
      return isKnown(name);
    }
    // What can change in an enum's constants is in the enum's holder.
    return file.isEnum() || (file.is(Opcodes.ACC_FINAL) && containsExactly(name));
  }

  /** Whether two runs of an initialiser give values of this type that nothing tells apart. */
  boolean isAlikeInEveryRun(Type type) {
    if (type.getSort() != Type.OBJECT) {
      return type.getSort() != Type.ARRAY;
    }
    String name = type.getInternalName();
    return name.equals("java/lang/String")
        || name.equals("java/lang/Class")
        || classPath.enumOf(name) != null;
  }

  /** A space is as immutable as the functions that it was given. */
  static boolean isSpace(String descriptor) {
    return descriptor.startsWith("Leu/iv4xr/rl/environment/generic/")
        && descriptor.endsWith("Space;");
  }

  /** Whether the objects of this very class, leaving subclasses aside, are immutable. */
  synchronized boolean containsExactly(String name) {
    ClassFile file = classPath.find(name);
    if (file == null) {
      return STATELESS_BASES.contains(name) || isKnown(name);
    }
    if (!exactTypes.containsKey(name)) {
      exactTypes.put(name, false); // The answer while a recursive type is being judged.
      boolean immutable = file.isReadable() && containsExactly(file.outline().superName);
      for (FieldNode field : file.outline().fields) {
        if (immutable && (field.access & Opcodes.ACC_STATIC) == 0) {
          immutable = (field.access & Opcodes.ACC_FINAL) != 0 && contains(Type.getType(field.desc));
        }
      }
      exactTypes.put(name, immutable && !isLocked(file));
    }
    return exactTypes.get(name);
  }

  /** The monitor of an object is state too. */
  private boolean isLocked(ClassFile file) {
    for (MethodNode method : classPath.methods(file)) {
      boolean locks = (method.access & Opcodes.ACC_SYNCHRONIZED) != 0;
      for (AbstractInsnNode instruction : method.instructions) {
        locks |= instruction.getOpcode() == Opcodes.MONITORENTER;
      }
      if (locks && (method.access & Opcodes.ACC_STATIC) == 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean isKnown(String name) {
    String time = "java/time/";
    return KNOWN.contains(name)
        || (name.startsWith(time)
            && name.indexOf('/', time.length()) < 0
            && !CLOCKS.contains(name));
  }
}
