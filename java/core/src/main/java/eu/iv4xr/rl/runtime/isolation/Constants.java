package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.runtime.isolation.Code.Access;
import eu.iv4xr.rl.runtime.isolation.ValueFlow.Use;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Proves a value deeply immutable from how it was made, where its type does not tell: a {@code
 * List} may be {@code List.of("a")}. A method or a constructor is entered only with immutable
 * arguments, so parameters count as immutable.
 */
final class Constants {
  private static final Pattern FLAT_TYPE_ARGUMENTS = Pattern.compile("L[^<]+<((?:L[^<;]+;)+)>;");

  private final ClassPath classPath;
  private final Code code;
  private final ImmutableTypes types;
  private final Answers<Object, Boolean> answers = new Answers<>(false);

  Constants(ClassPath classPath, Code code, ImmutableTypes types) {
    this.classPath = classPath;
    this.code = code;
    this.types = types;
  }

  /** Whether a static field only ever holds immutable values. */
  boolean holdsConstant(ClassFile owner, FieldNode field) {
    if ((field.access & Opcodes.ACC_ENUM) == 0 && types.contains(Type.getType(field.desc))) {
      return true;
    }
    return answers.get(
        field,
        () ->
            code.accesses(owner, field).stream()
                .filter(Access::writes)
                .allMatch(
                    write -> write.body().initialises(owner) && storesConstant(write, field)));
  }

  private boolean storesConstant(Access write, FieldNode field) {
    ValueFlow flow = write.body().flow();
    return flow.operand(write.instruction(), 0).stream()
        .allMatch(
            value ->
                (value instanceof MethodInsnNode call
                        && KnownCalls.isUnmodifiable(call)
                        && hasImmutableElements(field))
                    || isConstant(write.body(), value));
  }

  private boolean hasImmutableElements(FieldNode field) {
    Matcher matcher = FLAT_TYPE_ARGUMENTS.matcher(String.valueOf(field.signature));
    if (!matcher.matches()) {
      return false;
    }
    for (Type argument : Type.getArgumentTypes("(" + matcher.group(1) + ")V")) {
      if (!types.contains(argument)) {
        return false;
      }
    }
    return true;
  }

  private boolean isConstant(Body body, AbstractInsnNode value) {
    return answers.get(value, () -> judge(body, value));
  }

  private boolean judge(Body body, AbstractInsnNode value) {
    return switch (value.getOpcode()) {
      case Opcodes.NOP -> body.flow().parameters().contains(value);
      case Opcodes.NEW -> isBuiltConstant(body, (TypeInsnNode) value);
      case Opcodes.GETSTATIC -> readsConstant((FieldInsnNode) value);
      case Opcodes.GETFIELD ->
          types.contains(Type.getType(((FieldInsnNode) value).desc))
              || takesConstants(body, value, 0);
      case Opcodes.CHECKCAST ->
          types.contains(Type.getObjectType(((TypeInsnNode) value).desc))
              || takesConstants(body, value, 0);
      case Opcodes.INVOKEDYNAMIC ->
          types.contains(Type.getReturnType(((InvokeDynamicInsnNode) value).desc))
              || takesConstants(body, value, 0);
      case Opcodes.INVOKESTATIC,
          Opcodes.INVOKEVIRTUAL,
          Opcodes.INVOKEINTERFACE,
          Opcodes.INVOKESPECIAL ->
          returnsConstant(body, (MethodInsnNode) value);
      case Opcodes.NEWARRAY, Opcodes.ANEWARRAY, Opcodes.MULTIANEWARRAY, Opcodes.AALOAD -> false;
      default -> true; // Every other instruction makes a literal or a primitive.
    };
  }

  private boolean takesConstants(Body body, AbstractInsnNode instruction, int firstOperand) {
    for (int i = firstOperand; i < body.flow().operandCount(instruction); i++) {
      for (AbstractInsnNode value : body.flow().operand(instruction, i)) {
        if (!isConstant(body, value) && !isConstantVarargs(body, value, instruction)) {
          return false;
        }
      }
    }
    return true;
  }

  /** An array that is filled with constants and then handed to a factory that copies it. */
  private boolean isConstantVarargs(Body body, AbstractInsnNode array, AbstractInsnNode taker) {
    if (array.getOpcode() != Opcodes.ANEWARRAY
        || !(taker instanceof MethodInsnNode call)
        || !KnownCalls.keepsImmutable(call)
        || !call.desc.contains("[")) {
      return false;
    }
    for (Use use : body.flow().uses(array)) {
      boolean fills = use.instruction().getOpcode() == Opcodes.AASTORE && use.operand() == 0;
      if (!use.instruction().equals(taker)
          && !(fills && takesConstants(body, use.instruction(), 2))) {
        return false;
      }
    }
    return true;
  }

  private boolean readsConstant(FieldInsnNode read) {
    for (ClassFile owner : classPath.lineage(read.owner)) {
      FieldNode field = owner.field(read.name, read.desc);
      if (field != null) {
        return holdsConstant(owner, field);
      }
    }
    return types.contains(Type.getType(read.desc));
  }

  private boolean returnsConstant(Body caller, MethodInsnNode call) {
    if (types.contains(Type.getReturnType(call.desc))) {
      return true;
    }
    if (!takesConstants(caller, call, 0)) {
      return false;
    }
    if (KnownCalls.keepsImmutable(call)) {
      return true;
    }
    Body callee = code.resolve(call.owner, call.name, call.desc);
    if (call.getOpcode() != Opcodes.INVOKESTATIC || callee == null) {
      return false;
    }
    for (AbstractInsnNode instruction : callee.method().instructions) {
      if (instruction.getOpcode() == Opcodes.ARETURN && !takesConstants(callee, instruction, 0)) {
        return false;
      }
    }
    return true;
  }

  private boolean isBuiltConstant(Body body, TypeInsnNode object) {
    return types.containsExactly(object.desc) || constructs(body, object);
  }

  /** Whether the constructor calls on an object, new or {@code this}, leave it immutable. */
  private boolean constructs(Body body, AbstractInsnNode object) {
    for (Use use : body.flow().uses(object)) {
      if (use.operand() == 0
          && use.instruction() instanceof MethodInsnNode call
          && call.name.equals("<init>")
          && !types.containsExactly(call.owner)) {
        Body constructor = code.resolve(call.owner, call.name, call.desc);
        if (constructor == null
            || !takesConstants(body, call, 1)
            || !answers.get(constructor, () -> setsOnlyConstants(constructor))) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean setsOnlyConstants(Body constructor) {
    ClassFile owner = constructor.owner();
    for (FieldNode field : owner.outline().fields) {
      if ((field.access & Opcodes.ACC_STATIC) == 0 && !isSetOnce(owner, field)) {
        return false;
      }
    }
    for (AbstractInsnNode instruction : constructor.method().instructions) {
      if (instruction.getOpcode() == Opcodes.PUTFIELD
          && !takesConstants(constructor, instruction, 1)) {
        return false;
      }
    }
    return constructs(constructor, constructor.flow().parameters().get(0));
  }

  /** An enum's constructors run only while its class initialises, so they need no {@code final}. */
  private boolean isSetOnce(ClassFile owner, FieldNode field) {
    return (field.access & Opcodes.ACC_FINAL) != 0
        || (owner.is(Opcodes.ACC_ENUM)
            && code.accesses(owner, field).stream()
                .filter(Access::writes)
                .map(Access::body)
                .allMatch(body -> body.owner().equals(owner) && body.isConstructor()));
  }
}
