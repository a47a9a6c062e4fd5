package eu.iv4xr.rl.runtime.isolation;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Points the field accesses and allocations of one method at the current instance's holders. */
final class FieldRewriter {
  private static final String ENUM = "Ljava/lang/Enum;";

  private final Layouts layouts;
  private final ClassPath classPath;
  private final ClassNode node;
  private final String owner;
  private final MethodNode method;
  private final InsnList code;

  /** Changes wait until the whole method has been read, which they would disturb. */
  private final List<Runnable> changes = new ArrayList<>();

  private final FieldUses uses;
  private int unconstructed;

  /** In an enum's constructor, whether {@code this} has become the constant. */
  private boolean adopted;

  private FieldRewriter(Layouts layouts, ClassNode node, MethodNode method) {
    this.layouts = layouts;
    this.node = node;
    owner = node.name;
    this.method = method;
    classPath = layouts.classPath();
    code = method.instructions;
    uses = new FieldUses(layouts.types(), owner, method);
  }

  /** Returns whether anything changed. */
  static boolean rewrite(Layouts layouts, ClassNode node, MethodNode method) {
    FieldRewriter rewriter = new FieldRewriter(layouts, node, method);
    for (AbstractInsnNode instruction : method.instructions) {
      rewriter.plan(instruction);
    }
    rewriter.changes.forEach(Runnable::run);
    return !rewriter.changes.isEmpty();
  }

  private void plan(AbstractInsnNode instruction) {
    if (instruction instanceof FieldInsnNode access) {
      if (Instructions.isStatic(access)) {
        planStatic(access);
      } else if (layouts.ofEnum(access.owner) != null) {
        planEnumField(access);
      }
    } else if (instruction.getOpcode() == Opcodes.NEW) {
      unconstructed++;
      planAllocation((TypeInsnNode) instruction);
    } else if (instruction instanceof MethodInsnNode call && call.name.equals("<init>")) {
      if (unconstructed > 0) {
        unconstructed--;
        planNewConstant(call);
      } else if (method.name.equals("<init>")) {
        planAdoption(call);
      }
    }
  }

  private void planStatic(FieldInsnNode access) {
    // The class that is being rewritten may be one that the class path does not have.
    ClassPath.Declared declared =
        access.owner.equals(owner) && classPath.find(owner) == null
            ? classPath.inherited(node, access)
            : classPath.resolve(access);
    Layout layout =
        declared != null && declared.is(Opcodes.ACC_STATIC) ? layouts.holding(declared) : null;
    if (layout == null) {
      return;
    }
    if (layout.isPure() && uses.readsValue(access, declared)) {
      after(access, layout.currentValue(declared.field()));
      return;
    }
    List<AbstractInsnNode> reads = layout.isPure() ? uses.elementReads(access, declared) : null;
    if (reads != null) {
      after(access, layout.currentValue(declared.field()));
      // Again at the last moment, since the code that computes an index may change the table.
      for (AbstractInsnNode read : reads) {
        before(read, Opcodes.SWAP, layout.currentValue(declared.field()), Opcodes.SWAP);
      }
      return;
    }
    before(access, layout.fetchHolder());
    if (Instructions.writes(access)) {
      before(access, Instructions.sinkReference(Type.getType(access.desc)));
    }
    changes.add(
        () -> {
          access.setOpcode(Instructions.writes(access) ? Opcodes.PUTFIELD : Opcodes.GETFIELD);
          access.owner = layout.holder();
        });
  }

  /** The constructor would do it, but only after its arguments have been evaluated. */
  private void planAllocation(TypeInsnNode allocation) {
    ClassFile file = classPath.find(allocation.desc);
    if (file != null && !file.name().equals(owner)) {
      Layout layout = layouts.of(file);
      if (layout.hasHolder() && !layout.isPure() && classPath.enumOf(file.name()) == null) {
        after(allocation, layout.ensureInitialised());
      }
    }
  }

  private void planEnumField(FieldInsnNode access) {
    ClassPath.Declared declared = classPath.resolve(access);
    Layout layout = layouts.ofEnum(access.owner);
    boolean writes = Instructions.writes(access);
    boolean toTwin =
        method.name.equals("<init>") && layout.equals(layouts.ofEnum(owner)) && !adopted;
    if (declared == null || (writes ? toTwin : layouts.holding(declared) == null)) {
      return;
    }
    InsnList twin = exchange("twin", layout, access.owner);
    Type type = Type.getType(access.desc);
    if (writes) {
      before(access, Instructions.raiseReference(type), twin, Instructions.sinkReference(type));
    } else {
      before(access, twin);
    }
  }

  private void planNewConstant(MethodInsnNode construction) {
    Layout layout = layouts.ofEnum(construction.owner);
    if (layout != null) {
      after(construction, exchange("constant", layout, construction.owner));
    }
  }

  /** The rest of an enum's constructor runs on the constant, in case it hands {@code this} out. */
  private void planAdoption(MethodInsnNode superCall) {
    Layout layout = layouts.ofEnum(owner);
    if (layout != null) {
      adopted = true;
      after(
          superCall,
          new VarInsnNode(Opcodes.ALOAD, 0),
          exchange(superCall.owner.equals("java/lang/Enum") ? "adopt" : "constant", layout, owner),
          new VarInsnNode(Opcodes.ASTORE, 0));
    }
  }

  private static InsnList exchange(String hook, Layout layout, String type) {
    String descriptor = "(" + ENUM + Type.getDescriptor(Statics.class) + ")" + ENUM;
    return Instructions.of(
        layout.fetchHolder(),
        Instructions.callStatic(Statics.class, hook, descriptor),
        new TypeInsnNode(Opcodes.CHECKCAST, type));
  }

  private void before(AbstractInsnNode instruction, Object... parts) {
    changes.add(() -> code.insertBefore(instruction, Instructions.of(parts)));
  }

  private void after(AbstractInsnNode instruction, Object... parts) {
    changes.add(() -> code.insert(instruction, Instructions.of(parts)));
  }
}
