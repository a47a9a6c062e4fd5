package eu.iv4xr.rl.runtime.isolation;

import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A call that is being rewritten, with room in its method for its operands. */
record CallSite(ClassNode owner, MethodNode method, MethodInsnNode call) {
  /** Moves the operands from the stack into variables, from which {@link #operand} pushes them. */
  InsnList spill() {
    return Instructions.store(Instructions.operands(call), method.maxLocals);
  }

  /** Copies the operands into variables, and leaves them on the stack. */
  InsnList keep() {
    return Instructions.of(spill(), operandsFrom(0));
  }

  InsnList operandsFrom(int first) {
    InsnList loads = new InsnList();
    for (int index = first; index < Instructions.operands(call).size(); index++) {
      loads.add(operand(index));
    }
    return loads;
  }

  VarInsnNode operand(int index) {
    List<Type> types = Instructions.operands(call);
    int variable = method.maxLocals;
    for (Type earlier : types.subList(0, index)) {
      variable += earlier.getSize();
    }
    return new VarInsnNode(types.get(index).getOpcode(Opcodes.ILOAD), variable);
  }

  LdcInsnNode caller() {
    return new LdcInsnNode(Type.getObjectType(owner.name));
  }

  void before(Object... parts) {
    method.instructions.insertBefore(call, Instructions.of(parts));
  }

  void after(Object... parts) {
    method.instructions.insert(call, Instructions.of(parts));
  }

  /** Calls a static method of the same name instead, with any receiver as its first argument. */
  void redirect(Class<?> to, String receiver) {
    if (call.getOpcode() != Opcodes.INVOKESTATIC) {
      call.desc = "(L" + receiver + ";" + call.desc.substring(1);
    }
    call.setOpcode(Opcodes.INVOKESTATIC);
    call.owner = Type.getInternalName(to);
    call.itf = false;
  }
}
