package eu.iv4xr.rl.runtime.isolation;

import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Points the JDK's sources of unseeded chance at {@link InstanceRandom}. */
final class RandomCalls {
  static final String THREAD_LOCAL = "java/util/concurrent/ThreadLocalRandom";

  private static final String RANDOM = "java/util/Random";
  private static final String SITE = "Ljava/lang/String;";
  private static final Set<String> GENERATORS = Set.of(RANDOM, "java/util/SplittableRandom");

  /** Each has a method of its name in {@link InstanceRandom}. */
  private static final Set<String> REPLACED =
      Set.of(
          "java/lang/Math.random()D",
          "java/lang/StrictMath.random()D",
          "java/util/Collections.shuffle(Ljava/util/List;)V",
          THREAD_LOCAL + ".current()L" + THREAD_LOCAL + ";",
          "java/util/random/RandomGenerator.getDefault()Ljava/util/random/RandomGenerator;",
          "java/util/random/RandomGenerator.of(" + SITE + ")Ljava/util/random/RandomGenerator;",
          "java/util/random/RandomGeneratorFactory.create()Ljava/util/random/RandomGenerator;");

  private RandomCalls() {}

  static boolean isUnseeded(MethodInsnNode call) {
    if (!call.owner.startsWith("java/")) {
      return false;
    }
    if (GENERATORS.contains(call.owner)) {
      return (call.name.equals("<init>") && call.desc.equals("()V")) || isSeededByClock(call);
    }
    return REPLACED.contains(call.owner + "." + call.name + call.desc);
  }

  private static boolean isSeededByClock(MethodInsnNode call) {
    return call.desc.equals("(J)V")
        && Instructions.before(call) instanceof MethodInsnNode clock
        && clock.owner.equals("java/lang/System")
        && (clock.name.equals("currentTimeMillis") || clock.name.equals("nanoTime"));
  }

  /** Rewrites a call that {@link #isUnseeded}. */
  static void rewrite(InsnList code, MethodInsnNode call, String site) {
    if (!GENERATORS.contains(call.owner)) {
      List<Type> operands = Instructions.operands(call);
      operands.add(Type.getType(SITE));
      String descriptor =
          Type.getMethodDescriptor(Type.getReturnType(call.desc), operands.toArray(Type[]::new));
      code.insertBefore(call, new LdcInsnNode(site));
      code.set(call, Instructions.callStatic(InstanceRandom.class, call.name, descriptor));
      return;
    }
    if (isSeededByClock(call)) {
      code.remove(Instructions.before(call));
    }
    AbstractInsnNode duplicate = Instructions.before(call);
    AbstractInsnNode allocation = Instructions.before(duplicate);
    code.insertBefore(call, new LdcInsnNode(site));
    if (call.owner.equals(RANDOM)
        && call.name.equals("<init>")
        && Instructions.is(duplicate, Opcodes.DUP)
        && Instructions.is(allocation, Opcodes.NEW)) {
      code.remove(allocation);
      code.remove(duplicate);
      String descriptor = "(" + SITE + ")L" + RANDOM + ";";
      code.set(call, Instructions.callStatic(InstanceRandom.class, "create", descriptor));
    } else {
      code.insertBefore(
          call, Instructions.callStatic(InstanceRandom.class, "draw", "(" + SITE + ")J"));
      call.desc = "(J)V";
    }
  }
}
