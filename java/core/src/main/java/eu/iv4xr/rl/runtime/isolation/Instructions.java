package eu.iv4xr.rl.runtime.isolation;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Reads and builds short runs of bytecode. */
final class Instructions {
  static final String LAMBDAS = "java/lang/invoke/LambdaMetafactory";

  private Instructions() {}

  static boolean isStatic(FieldInsnNode access) {
    return access.getOpcode() == Opcodes.GETSTATIC || access.getOpcode() == Opcodes.PUTSTATIC;
  }

  static boolean writes(FieldInsnNode access) {
    return access.getOpcode() == Opcodes.PUTSTATIC || access.getOpcode() == Opcodes.PUTFIELD;
  }

  /** The instruction that always runs just before; null at the start, or where paths may join. */
  static AbstractInsnNode before(AbstractInsnNode instruction) {
    AbstractInsnNode previous = instruction == null ? null : instruction.getPrevious();
    while (previous != null && previous.getOpcode() < 0) {
      if (previous instanceof FrameNode
          || (previous instanceof LabelNode label && isJumpedTo(label))) {
        return null;
      }
      previous = previous.getPrevious();
    }
    return previous;
  }

  /** Old class files have no frames to say so. */
  private static boolean isJumpedTo(LabelNode label) {
    AbstractInsnNode each = label;
    while (each.getPrevious() != null) {
      each = each.getPrevious();
    }
    while (each != null && !(each instanceof JumpInsnNode jump && jump.label.equals(label))) {
      each = each.getNext();
    }
    return each != null;
  }

  static boolean is(AbstractInsnNode instruction, int opcode) {
    return instruction != null && instruction.getOpcode() == opcode;
  }

  /** The call that a method handle stands for. */
  static MethodInsnNode callOf(Handle handle) {
    int opcode =
        switch (handle.getTag()) {
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
          case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
          default -> Opcodes.INVOKESPECIAL;
        };
    return new MethodInsnNode(
        opcode, handle.getOwner(), handle.getName(), handle.getDesc(), handle.isInterface());
  }

  static MethodInsnNode callStatic(Class<?> owner, String name, String descriptor) {
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
  }

  /** A list of instructions, of lists of them, and of opcodes that have no operand. */
  static InsnList of(Object... parts) {
    InsnList list = new InsnList();
    for (Object part : parts) {
      if (part instanceof InsnList inner) {
        list.add(inner);
      } else {
        list.add(part instanceof Integer opcode ? new InsnNode(opcode) : (AbstractInsnNode) part);
      }
    }
    return list;
  }

  /** Exchanges the value on top of the stack with the reference beneath it. */
  static InsnList raiseReference(Type top) {
    return top.getSize() == 1 ? of(Opcodes.SWAP) : of(Opcodes.DUP2_X1, Opcodes.POP2);
  }

  /** Exchanges the reference on top of the stack with the value beneath it. */
  static InsnList sinkReference(Type beneath) {
    return beneath.getSize() == 1 ? of(Opcodes.SWAP) : of(Opcodes.DUP_X2, Opcodes.POP);
  }

  /** Pushes values from consecutive local variables. */
  static InsnList load(List<Type> types, int firstVariable) {
    InsnList loads = new InsnList();
    int variable = firstVariable;
    for (Type type : types) {
      loads.add(new VarInsnNode(type.getOpcode(Opcodes.ILOAD), variable));
      variable += type.getSize();
    }
    return loads;
  }

  /** Pops values, of which the last is on top, into consecutive local variables. */
  static InsnList store(List<Type> types, int firstVariable) {
    InsnList stores = new InsnList();
    int variable = firstVariable;
    for (Type type : types) {
      stores.insert(new VarInsnNode(type.getOpcode(Opcodes.ISTORE), variable));
      variable += type.getSize();
    }
    return stores;
  }

  /** The receiver, if the call has one, and then the arguments. */
  static List<Type> operands(MethodInsnNode call) {
    List<Type> types = new ArrayList<>(List.of(Type.getArgumentTypes(call.desc)));
    if (call.getOpcode() != Opcodes.INVOKESTATIC && !call.name.equals("<init>")) {
      types.add(0, Type.getObjectType(call.owner));
    }
    return types;
  }

  static boolean hasFrames(ClassNode node) {
    return (node.version & 0xffff) >= Opcodes.V1_6;
  }

  /** An interface from before Java 8 cannot have private methods. */
  static boolean takesNewMethods(ClassNode node) {
    return (node.access & Opcodes.ACC_INTERFACE) == 0 || (node.version & 0xffff) >= Opcodes.V1_8;
  }
}
