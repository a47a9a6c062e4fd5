package eu.iv4xr.rl.runtime.isolation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
 * and caught exceptions have stand-ins.
 */
final class ValueFlow {
  /** A value's use as an operand. The array or the receiver of an instruction is its operand 0. */
  record Use(AbstractInsnNode instruction, int operand) {}

  /** A method whose values cannot be followed. */
  static final class Untraceable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Untraceable(Throwable cause) {
      super(cause);
    }
  }

  /** Instructions times variables: the size of the table that the analyser fills. */
  private static final long MAX_CELLS = 2_000_000;

  private final List<AbstractInsnNode> parameters = new ArrayList<>();
  private final Map<AbstractInsnNode, List<? extends SourceValue>> operands = new HashMap<>();
  private final Map<AbstractInsnNode, List<Use>> uses = new HashMap<>();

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
      for (int i = 0; i < operandCount(instruction); i++) {
        for (AbstractInsnNode value : operand(instruction, i)) {
          uses.computeIfAbsent(value, key -> new ArrayList<>()).add(new Use(instruction, i));
        }
      }
    }
  }

  /** The receiver, if there is one, then the declared parameters. */
  List<AbstractInsnNode> parameters() {
    return parameters;
  }

  int operandCount(AbstractInsnNode instruction) {
    return operands.getOrDefault(instruction, List.of()).size();
  }

  /** The values that an operand may be; none in code that never runs. */
  Set<AbstractInsnNode> operand(AbstractInsnNode instruction, int index) {
    return operands.containsKey(instruction)
        ? operands.get(instruction).get(index).insns
        : Set.of();
  }

  List<Use> uses(AbstractInsnNode value) {
    return uses.getOrDefault(value, List.of());
  }

  /** The analyser's last visit to an instruction sees all its sources, so the last record wins. */
  private final class Recorder extends SourceInterpreter {
    private final AbstractInsnNode caught = new InsnNode(Opcodes.NOP);

    Recorder() {
      super(Opcodes.ASM9);
    }

    @Override
    public SourceValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
      AbstractInsnNode standIn = new InsnNode(Opcodes.NOP);
      parameters.add(standIn);
      return new SourceValue(type.getSize(), standIn);
    }

    @Override
    public SourceValue newExceptionValue(
        TryCatchBlockNode block, Frame<SourceValue> handler, Type type) {
      return new SourceValue(1, caught);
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
