package eu.iv4xr.rl.runtime.isolation;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Tells the instructions of one method that only read a holder's field from all others. */
final class FieldUses {
  private final ImmutableTypes types;
  private final String owner;
  private final MethodNode method;
  private ValueFlow flow;

  FieldUses(ImmutableTypes types, String owner, MethodNode method) {
    this.types = types;
    this.owner = owner;
    this.method = method;
  }

  /** Whether an access reads a value through which nothing can be changed. */
  boolean readsValue(FieldInsnNode access, ClassPath.Declared declared) {
    return access.getOpcode() == Opcodes.GETSTATIC
        && !declared.is(Opcodes.ACC_VOLATILE)
        && types.isAlikeInEveryRun(Type.getType(access.desc));
  }

  /**
   * If an access fetches a final array only to read immutable elements, the instructions that read
   * them; else null.
   */
  List<AbstractInsnNode> elementReads(FieldInsnNode access, ClassPath.Declared declared) {
    if (access.getOpcode() != Opcodes.GETSTATIC
        || !declared.is(Opcodes.ACC_FINAL)
        || !access.desc.startsWith("[")
        || !types.isAlikeInEveryRun(Type.getType(access.desc.substring(1)))) {
      return null;
    }
    try {
      flow = flow == null ? new ValueFlow(owner, method) : flow;
    } catch (ValueFlow.Untraceable e) {
      return null;
    }
    List<AbstractInsnNode> reads = new ArrayList<>();
    for (AbstractInsnNode user : flow.users(access)) {
      int opcode = user.getOpcode();
      if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD && flow.hasOneArray(user)) {
        reads.add(user);
      } else if (opcode != Opcodes.ARRAYLENGTH) {
        return null;
      }
    }
    return reads;
  }
}
