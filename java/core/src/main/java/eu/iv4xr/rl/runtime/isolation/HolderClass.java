package eu.iv4xr.rl.runtime.isolation;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Writes the class of a holder. For {@code class Till { static int sales; }} that is:
 *
 * <pre>{@code
 * public final class Till$$Statics extends Statics {
 *   public static boolean apart;
 *   public int sales;
 *
 *   public static Till$$Statics own() {
 *     Statics holder = remembered(SLOT);
 *     return (Till$$Statics) (holder != null ? holder : find(Till$$Statics.class));
 *   }
 *
 *   public static int sales(int common) {
 *     return apart ? own().sales : common;
 *   }
 * }
 * }</pre>
 */
final class HolderClass {
  private static final String BASE = Type.getInternalName(Statics.class);
  private static final int PUBLIC_STATIC = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;

  private HolderClass() {}

  /** Java 5's format needs no frames. */
  static ClassNode of(Layout layout) {
    ClassNode node = new ClassNode();
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SUPER | Opcodes.ACC_SYNTHETIC;
    node.visit(Opcodes.V1_5, access, layout.holder(), null, BASE, null);
    node.visitField(PUBLIC_STATIC, Layout.APART, "Z", null, layout.isPure() ? 0 : 1);
    node.methods.add(constructor(layout));
    node.methods.add(own(layout));
    if (!layout.isPure()) {
      node.methods.add(ensureInitialised(layout));
    }
    for (FieldNode field : layout.moved()) {
      int kept = field.access & Opcodes.ACC_VOLATILE;
      node.visitField(Opcodes.ACC_PUBLIC | kept, field.name, field.desc, null, null);
      if (layout.isPure()) {
        node.methods.add(currentValue(layout, field));
      }
    }
    return node;
  }

  private static MethodNode constructor(Layout layout) {
    MethodNode method = new MethodNode(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
    method.visitVarInsn(Opcodes.ALOAD, 0);
    method.visitMethodInsn(Opcodes.INVOKESPECIAL, BASE, "<init>", "()V", false);
    for (FieldNode field : layout.moved()) {
      if (field.value != null) {
        method.visitVarInsn(Opcodes.ALOAD, 0);
        method.visitLdcInsn(field.value);
        method.visitFieldInsn(Opcodes.PUTFIELD, layout.holder(), field.name, field.desc);
      }
    }
    method.visitInsn(Opcodes.RETURN);
    return method;
  }

  private static MethodNode own(Layout layout) {
    LabelNode found = new LabelNode();
    return implement(
        layout.fetchHolder(),
        new LdcInsnNode(layout.slot()),
        Instructions.callStatic(Statics.class, "remembered", "(I)L" + BASE + ";"),
        Opcodes.DUP,
        new JumpInsnNode(Opcodes.IFNONNULL, found),
        Opcodes.POP,
        new LdcInsnNode(Type.getObjectType(layout.holder())),
        Instructions.callStatic(Statics.class, "find", "(Ljava/lang/Class;)L" + BASE + ";"),
        found,
        new TypeInsnNode(Opcodes.CHECKCAST, layout.holder()),
        Opcodes.ARETURN);
  }

  private static MethodNode ensureInitialised(Layout layout) {
    LabelNode done = new LabelNode();
    return implement(
        layout.ensureInitialised(),
        new FieldInsnNode(Opcodes.GETSTATIC, layout.holder(), Layout.APART, "Z"),
        new JumpInsnNode(Opcodes.IFEQ, done),
        layout.fetchHolder(),
        Opcodes.POP,
        done,
        Opcodes.RETURN);
  }

  private static MethodNode currentValue(Layout layout, FieldNode field) {
    Type type = Type.getType(field.desc);
    LabelNode apart = new LabelNode();
    return implement(
        layout.currentValue(field),
        new FieldInsnNode(Opcodes.GETSTATIC, layout.holder(), Layout.APART, "Z"),
        new JumpInsnNode(Opcodes.IFNE, apart),
        new VarInsnNode(type.getOpcode(Opcodes.ILOAD), 0),
        type.getOpcode(Opcodes.IRETURN),
        apart,
        layout.fetchHolder(),
        new FieldInsnNode(Opcodes.GETFIELD, layout.holder(), field.name, field.desc),
        type.getOpcode(Opcodes.IRETURN));
  }

  private static MethodNode implement(MethodInsnNode call, Object... code) {
    MethodNode method = new MethodNode(PUBLIC_STATIC, call.name, call.desc, null, null);
    method.instructions = Instructions.of(code);
    return method;
  }
}
