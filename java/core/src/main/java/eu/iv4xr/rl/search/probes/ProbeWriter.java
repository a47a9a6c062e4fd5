package eu.iv4xr.rl.search.probes;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Adds calls of {@link Probes} to a class: one where each branch leads, and one at each comparison.
 * They add no jump and no variable, so the stack map frames stay valid.
 */
public final class ProbeWriter {
  private static final String PROBES = Type.getInternalName(Probes.class);
  private static final Set<String> TEXT_TESTS =
      Set.of("equals", "equalsIgnoreCase", "compareTo", "startsWith", "endsWith", "contains");

  private final Constants constants = new Constants();
  private final AtomicInteger branches = new AtomicInteger();
  private final AtomicInteger sites = new AtomicInteger();

  public Constants constants() {
    return constants;
  }

  /** A class that cannot be read, or that would grow too large, comes back as it is. */
  public byte[] probe(byte[] original) {
    try {
      ClassReader reader = new ClassReader(original);
      ClassWriter writer = new ClassWriter(reader, 0);
      reader.accept(
          new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                int access, String name, String type, String signature, String[] thrown) {
              MethodVisitor next = super.visitMethod(access, name, type, signature, thrown);
              return new MethodProbes(next, !name.equals("<clinit>"));
            }
          },
          0);
      return writer.toByteArray();
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return original;
    }
  }

  private final class MethodProbes extends MethodVisitor {
    /** False in a static initialiser, which only gives its constants. */
    private final boolean probed;

    private final Set<Label> targets = new HashSet<>();

    /** Whether a branch leads here. Its probe comes after any frame, before the next opcode. */
    private boolean due = true;

    MethodProbes(MethodVisitor next, boolean probed) {
      super(Opcodes.ASM9, next);
      this.probed = probed;
    }

    private void reach() {
      if (due && probed) {
        mv.visitLdcInsn(branches.getAndIncrement() & (Feedback.BRANCHES - 1));
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, PROBES, "reach", "(I)V", false);
      }
      due = false;
    }

    private void compare(String descriptor, int last) {
      mv.visitLdcInsn(last);
      mv.visitMethodInsn(Opcodes.INVOKESTATIC, PROBES, "compare", descriptor, false);
    }

    private int site() {
      return sites.getAndIncrement() & (Feedback.SITES - 1);
    }

    @Override
    public void visitLabel(Label label) {
      due |= targets.contains(label);
      mv.visitLabel(label);
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
      reach();
      if (probed && opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ICMPLE) {
        mv.visitInsn(Opcodes.DUP2);
        compare("(III)V", site());
      }
      mv.visitJumpInsn(opcode, label);
      if (opcode != Opcodes.GOTO && opcode != Opcodes.JSR) {
        targets.add(label);
        due = true;
      }
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... cases) {
      constants.add(min);
      constants.add(max);
      branchTo(otherwise, cases);
      mv.visitTableSwitchInsn(min, max, otherwise, cases);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] cases) {
      Arrays.stream(keys).forEach(constants::add);
      branchTo(otherwise, cases);
      mv.visitLookupSwitchInsn(otherwise, keys, cases);
    }

    private void branchTo(Label otherwise, Label[] cases) {
      reach();
      targets.add(otherwise);
      targets.addAll(Arrays.asList(cases));
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
      // A call in the handler that leaves a monitor would keep the JIT from compiling the method.
      if (type != null) {
        targets.add(handler);
      }
      mv.visitTryCatchBlock(start, end, handler, type);
    }

    @Override
    public void visitInsn(int opcode) {
      reach();
      switch (probed ? opcode : Opcodes.NOP) {
        case Opcodes.LCMP -> compare("(JJI)I", site());
        case Opcodes.FCMPL -> compare("(FFI)I", -1);
        case Opcodes.FCMPG -> compare("(FFI)I", 1);
        case Opcodes.DCMPL -> compare("(DDI)I", -1);
        case Opcodes.DCMPG -> compare("(DDI)I", 1);
        default -> mv.visitInsn(opcode);
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String type, boolean onInterface) {
      reach();
      boolean twoObjects =
          opcode == Opcodes.INVOKESTATIC
              ? type.equals("(Ljava/lang/Object;Ljava/lang/Object;)Z")
              : type.startsWith("(L") && type.indexOf(';') == type.indexOf(')') - 1;
      if (probed && twoObjects && owner.startsWith("java/") && TEXT_TESTS.contains(name)) {
        mv.visitInsn(Opcodes.DUP2);
        compare("(Ljava/lang/Object;Ljava/lang/Object;I)V", site());
      }
      mv.visitMethodInsn(opcode, owner, name, type, onInterface);
    }

    @Override
    public void visitLdcInsn(Object value) {
      constants.add(value);
      reach();
      mv.visitLdcInsn(value);
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
      constants.add(operand);
      reach();
      mv.visitIntInsn(opcode, operand);
    }

    @Override
    public void visitVarInsn(int opcode, int variable) {
      reach();
      mv.visitVarInsn(opcode, variable);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String type) {
      reach();
      mv.visitFieldInsn(opcode, owner, name, type);
    }

    @Override
    public void visitIincInsn(int variable, int increment) {
      reach();
      mv.visitIincInsn(variable, increment);
    }

    // Nothing comes before a `new`, which frames know by its label: the next opcode gets the probe.

    @Override
    public void visitMaxs(int stack, int locals) {
      mv.visitMaxs(stack + 3, locals);
    }
  }
}
