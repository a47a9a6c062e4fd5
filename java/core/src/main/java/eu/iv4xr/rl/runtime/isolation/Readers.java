package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.runtime.isolation.Code.Access;
import eu.iv4xr.rl.runtime.isolation.ValueFlow.Use;
import java.util.Comparator;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Proves that code only reads a mutable object, such as a look-up table, and all that hangs from
 * it. The object is followed into every method that it may be passed to; storing it anywhere counts
 * as changing it.
 */
final class Readers {
  /** What a method does with a value, from the most harmless to the least. */
  private enum Fate {
    READ,
    RETURNED,
    CHANGED;

    Fate or(Fate other) {
      return compareTo(other) >= 0 ? this : other;
    }
  }

  private static final Type OBJECT = Type.getType(Object.class);

  private final Code code;
  private final ImmutableTypes types;
  private final Answers<List<Object>, Fate> answers = new Answers<>(Fate.CHANGED);

  Readers(Code code, ImmutableTypes types) {
    this.code = code;
    this.types = types;
  }

  boolean onlyRead(Access read) {
    FieldInsnNode value = read.instruction();
    return follow(read.body(), value, Type.getType(value.desc)) == Fate.READ;
  }

  private Fate follow(Body body, AbstractInsnNode value, Type type) {
    if (types.contains(type)) {
      return Fate.READ;
    }
    return answers.get(
        List.of(value, type),
        () ->
            body.flow().uses(value).stream()
                .map(use -> fateIn(body, use, type))
                .max(Comparator.naturalOrder())
                .orElse(Fate.READ));
  }

  private Fate fateIn(Body body, Use use, Type type) {
    AbstractInsnNode user = use.instruction();
    return switch (user.getOpcode()) {
      case Opcodes.IALOAD,
          Opcodes.LALOAD,
          Opcodes.FALOAD,
          Opcodes.DALOAD,
          Opcodes.BALOAD,
          Opcodes.CALOAD,
          Opcodes.SALOAD,
          Opcodes.ARRAYLENGTH,
          Opcodes.INSTANCEOF,
          Opcodes.IFNULL,
          Opcodes.IFNONNULL,
          Opcodes.IF_ACMPEQ,
          Opcodes.IF_ACMPNE,
          Opcodes.MONITORENTER,
          Opcodes.MONITOREXIT ->
          Fate.READ;
      case Opcodes.AALOAD -> follow(body, user, elementOf(type));
      case Opcodes.GETFIELD -> follow(body, user, Type.getType(((FieldInsnNode) user).desc));
      case Opcodes.CHECKCAST -> follow(body, user, Type.getObjectType(((TypeInsnNode) user).desc));
      case Opcodes.ARETURN -> Fate.RETURNED;
      default ->
          user instanceof MethodInsnNode call
              ? fateInCall(body, call, use.operand(), type)
              : Fate.CHANGED;
    };
  }

  private Fate fateInCall(Body caller, MethodInsnNode call, int operand, Type type) {
    if (KnownCalls.readsArray(call, operand) && types.contains(elementOf(type))) {
      return Fate.READ;
    }
    Type result = Type.getReturnType(call.desc);
    if (KnownCalls.looksUp(call) && operand == 0) {
      if (fateAsParameter(code.overrides(call), 0, type) == Fate.CHANGED) {
        return Fate.CHANGED;
      }
      return call.name.equals("iterator") ? iterate(caller, call) : follow(caller, call, result);
    }
    List<Body> targets = code.targets(call);
    Fate fate = targets == null ? Fate.CHANGED : fateAsParameter(targets, operand, type);
    return fate == Fate.RETURNED ? follow(caller, call, result) : fate;
  }

  private Fate fateAsParameter(List<Body> methods, int index, Type type) {
    Fate fate = Fate.READ;
    for (Body method : methods) {
      List<AbstractInsnNode> parameters = method.flow().parameters();
      if (index < parameters.size()) {
        fate = fate.or(follow(method, parameters.get(index), type));
      }
    }
    return fate;
  }

  /** A fresh iterator may be advanced, as a for-each loop does, and nothing else. */
  private Fate iterate(Body body, MethodInsnNode iterator) {
    Fate fate = Fate.READ;
    for (Use use : body.flow().uses(iterator)) {
      if (!(use.instruction() instanceof MethodInsnNode call)
          || !call.owner.equals("java/util/Iterator")
          || !(call.name.equals("hasNext") || call.name.equals("next"))) {
        return Fate.CHANGED;
      }
      fate = fate.or(follow(body, call, Type.getReturnType(call.desc)));
    }
    return fate;
  }

  private static Type elementOf(Type array) {
    return array.getSort() == Type.ARRAY
        ? Type.getType(array.getDescriptor().substring(1))
        : OBJECT;
  }
}
