package eu.iv4xr.rl.runtime.isolation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Splits the static initialiser of a class that has a holder into the part that the JVM runs once,
 * and a method that runs for each holder.
 */
final class Initialisers {
  static final String ASSERTIONS = "$assertionsDisabled";

  /**
   * The JDK reads these from the class itself, as native code reads any. They get the first values.
   */
  private static final Set<String> SERIAL_FIELDS =
      Set.of("serialVersionUID", "serialPersistentFields");

  private Initialisers() {}

  /**
   * @param initialiser its accesses have been rewritten already
   * @return the method for each holder
   */
  static MethodNode split(Layout layout, MethodNode initialiser, boolean hasNativeCode) {
    MethodNode repeated;
    if (layout.isPure()) {
      repeated = new MethodNode(ClassRewriter.ADDED, Layout.INITIALISE, "()V", null, null);
      copyCode(initialiser, repeated);
      fillCommonHolder(layout, initialiser);
    } else {
      repeated = ClassRewriter.moveCode(initialiser, Layout.INITIALISE);
      initialiser.instructions = remainder(layout, repeated, hasNativeCode);
    }
    // Only the stores to constants are left, and those keep their first values.
    for (AbstractInsnNode instruction : repeated.instructions.toArray()) {
      if (instruction.getOpcode() == Opcodes.PUTSTATIC
          && instruction instanceof FieldInsnNode store
          && store.owner.equals(layout.file().name())
          && layout.file().field(store.name, store.desc) != null) {
        int pop = Type.getType(store.desc).getSize() == 1 ? Opcodes.POP : Opcodes.POP2;
        repeated.instructions.set(store, new InsnNode(pop));
      }
    }
    return repeated;
  }

  private static void copyCode(MethodNode from, MethodNode to) {
    from.accept(to);
    from.instructions.resetLabels();
  }

  private static void fillCommonHolder(Layout layout, MethodNode initialiser) {
    InsnList code = initialiser.instructions;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction.getOpcode() == Opcodes.RETURN) {
        code.insertBefore(instruction, copyToClass(layout, layout.moved()));
        code.insertBefore(instruction, announce(layout, "endCommon"));
      }
    }
    code.insert(announce(layout, "beginCommon"));
  }

  private static InsnList announce(Layout layout, String event) {
    return Instructions.of(
        new LdcInsnNode(Type.getObjectType(layout.holder())),
        Instructions.callStatic(Statics.class, event, "(Ljava/lang/Class;)V"));
  }

  /** What is left for the JVM of an initialiser that is not pure. */
  private static InsnList remainder(Layout layout, MethodNode original, boolean hasNativeCode) {
    InsnList code = new InsnList();
    for (AbstractInsnNode instruction : original.instructions) {
      if (layout.file().field(ASSERTIONS, "Z") != null
          && instruction instanceof MethodInsnNode call
          && call.name.equals("desiredAssertionStatus")
          && Instructions.before(call) instanceof LdcInsnNode outermost) {
        code =
            Instructions.of(
                outermost.clone(Map.of()),
                call.clone(Map.of()),
                Opcodes.ICONST_1,
                Opcodes.IXOR,
                new FieldInsnNode(Opcodes.PUTSTATIC, layout.file().name(), ASSERTIONS, "Z"));
        break;
      }
    }
    List<FieldNode> visible = new ArrayList<>(layout.moved());
    visible.removeIf(field -> !hasNativeCode && !SERIAL_FIELDS.contains(field.name));
    return Instructions.of(code, copyToClass(layout, visible), Opcodes.RETURN);
  }

  private static InsnList copyToClass(Layout layout, Collection<FieldNode> fields) {
    InsnList code = new InsnList();
    for (FieldNode field : fields) {
      code.add(layout.fetchHolder());
      code.add(new FieldInsnNode(Opcodes.GETFIELD, layout.holder(), field.name, field.desc));
      code.add(new FieldInsnNode(Opcodes.PUTSTATIC, layout.file().name(), field.name, field.desc));
    }
    return code;
  }
}
