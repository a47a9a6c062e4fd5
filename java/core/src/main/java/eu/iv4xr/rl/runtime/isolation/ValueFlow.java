package eu.iv4xr.rl.runtime.isolation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Within one method, which instructions make the values that each instruction takes, seen through
 * local variables and stack shuffles. A value is known by the instruction that makes it; parameters
 * and caught exceptions have a stand-in.
 */
final class ValueFlow {
  /** A method whose values cannot be followed. */
  static final class Untraceable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Untraceable(Throwable cause) {
      super(cause);
    }
  }

  /** Instructions times variables: the size of the table that the analyser fills. */
  private static final long MAX_CELLS = 2_000_000;

  private final Map<AbstractInsnNode, List<? extends SourceValue>> operands = new HashMap<>();
  private final Map<AbstractInsnNode, List<AbstractInsnNode>> users = new HashMap<>();

  ValueFlow(String owner, MethodNode method) {
    if ((long) method.instructions.size() * (method.maxLocals + method.maxStack) > MAX_CELLS) {
      throw new Untraceable(null);
    }
    try {
      new Analyzer<>(new Recorder()).analyze(owner, method);
    } catch (AnalyzerException e) {
      throw new Untraceable(e);
    }
    for (AbstractInsnNode instruction : method.instructions) {
      for (SourceValue operand : operands.getOrDefault(instruction, List.of())) {
        for (AbstractInsnNode value : operand.insns) {
          users.computeIfAbsent(value, key -> new ArrayList<>()).add(instruction);
        }
      }
    }
  }

  /** The instructions that may take a value as an operand. */
  List<AbstractInsnNode> users(AbstractInsnNode value) {
    return users.getOrDefault(value, List.of());
  }

  /** Whether the array of an instruction always comes from the same one. */
  boolean hasOneArray(AbstractInsnNode instruction) {
    return operands.get(instruction).get(0).insns.size() == 1;
  }

  /** The analyser's last visit to an instruction sees all its sources, so the last record wins. */
  private final class Recorder extends SourceInterpreter {
    private final AbstractInsnNode standIn = new InsnNode(Opcodes.NOP);

    Recorder() {
      super(Opcodes.ASM9);
    }

    @Override
    public SourceValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
      return new SourceValue(type.getSize(), standIn);
    }

    @Override
    public SourceValue newExceptionValue(
        TryCatchBlockNode block, Frame<SourceValue> handler, Type type) {
      return new SourceValue(1, standIn);
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      return value;
    }

    @Override
    public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
      operands.put(instruction, List.of(value));
      return super.unaryOperation(instruction, value);
    }

    @Override
    public SourceValue binaryOperation(AbstractInsnNode instruction, SourceValue a, SourceValue b) {
      operands.put(instruction, List.of(a, b));
      return super.binaryOperation(instruction, a, b);
    }

    @Override
    public SourceValue ternaryOperation(
        AbstractInsnNode instruction, SourceValue a, SourceValue b, SourceValue c) {
      operands.put(instruction, List.of(a, b, c));
      return super.ternaryOperation(instruction, a, b, c);
    }

    @Override
    public SourceValue naryOperation(
        AbstractInsnNode instruction, List<? extends SourceValue> values) {
      operands.put(instruction, values);
      return super.naryOperation(instruction, values);
    }
  }
}
