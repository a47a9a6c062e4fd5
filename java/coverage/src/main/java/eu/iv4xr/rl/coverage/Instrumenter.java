package eu.iv4xr.rl.coverage;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jacoco.core.internal.data.CRC64;
import org.jacoco.core.internal.flow.ClassProbesAdapter;
import org.jacoco.core.internal.instr.ClassInstrumenter;
import org.jacoco.core.internal.instr.IProbeArrayStrategy;
import org.jacoco.core.internal.instr.InstrSupport;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Has JaCoCo place its probes, so that its analysis fits, and points them at {@link Probes}. JaCoCo
 * has no public way to do the second; the version is fixed and relocated.
 */
final class Instrumenter extends ClassVisitor implements IProbeArrayStrategy {
  private static final String PROBES = Type.getInternalName(Probes.class);

  /** By class id. Every instance's copy of a class gets the same code. */
  private static final Map<Long, byte[]> DONE = new HashMap<>();

  private final int index = Probes.CLASSES.size();
  private final IntStream.Builder lines = IntStream.builder();
  private int line;

  private Instrumenter(ClassWriter writer) {
    super(InstrSupport.ASM_API_VERSION, writer);
  }

  /** A class that JaCoCo cannot take comes back as it is. */
  static byte[] instrumentOrWarn(String name, byte[] original) {
    try {
      return instrument(name, original);
    } catch (RuntimeException e) {
      // The JVM would drop an agent's exception without a word.
      System.err.println("iv4xrl: the coverage of " + name + " cannot be measured: " + e);
      return original;
    }
  }

  private static synchronized byte[] instrument(String name, byte[] original) {
    long id = CRC64.classId(original);
    if (!DONE.containsKey(id)) {
      ClassReader reader = InstrSupport.classReaderFor(original);
      ClassWriter writer = new ClassWriter(reader, 0);
      int[] lines = new Instrumenter(writer).placeProbes(reader);
      DONE.put(id, writer.toByteArray());
      Probes.CLASSES.add(new MeasuredClass(id, name, lines));
    }
    return DONE.get(id);
  }

  /** Returns the line of each. */
  private int[] placeProbes(ClassReader reader) {
    boolean frames = InstrSupport.needsFrames(InstrSupport.getMajorVersion(reader));
    reader.accept(
        new ClassProbesAdapter(new ClassInstrumenter(this, this), frames) {
          @Override
          public int nextId() {
            lines.add(line);
            return super.nextId();
          }
        },
        ClassReader.EXPAND_FRAMES);
    return lines.build().toArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return new MethodVisitor(
        api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
      @Override
      public void visitLineNumber(int number, Label start) {
        line = number;
        super.visitLineNumber(number, start);
      }

      @Override
      public void visitInsn(int opcode) {
        if (opcode == Opcodes.RETURN && name.equals("<clinit>")) {
          visitMethodInsn(Opcodes.INVOKESTATIC, PROBES, "leaveInitialiser", "()V", false);
        }
        super.visitInsn(opcode);
      }
    };
  }

  @Override
  public int storeInstance(MethodVisitor method, boolean initialiser, int variable) {
    if (initialiser) {
      method.visitMethodInsn(Opcodes.INVOKESTATIC, PROBES, "enterInitialiser", "()V", false);
    }
    InstrSupport.push(method, index);
    method.visitMethodInsn(Opcodes.INVOKESTATIC, PROBES, "of", "(I)[Z", false);
    method.visitVarInsn(Opcodes.ASTORE, variable);
    return 1;
  }

  @Override
  public void addMembers(ClassVisitor visitor, int probeCount) {}
}
