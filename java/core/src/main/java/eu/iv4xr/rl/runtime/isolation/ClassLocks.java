package eu.iv4xr.rl.runtime.isolation;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Gives each instance its own lock on a class or an enum's constant, as it has its own fields for
 * that lock to guard.
 */
final class ClassLocks {
  private static final String OBJECT = "java/lang/Object";
  private static final int STATIC_SYNCHRONIZED = Opcodes.ACC_STATIC | Opcodes.ACC_SYNCHRONIZED;

  private static final Set<String> MONITOR_METHODS =
      Set.of("wait()V", "wait(J)V", "wait(JI)V", "notify()V", "notifyAll()V");

  private ClassLocks() {}

  private static boolean isStaticSynchronized(MethodNode method) {
    return (method.access & (STATIC_SYNCHRONIZED | Opcodes.ACC_NATIVE)) == STATIC_SYNCHRONIZED;
  }

  /** Whether a method locks what all instances have in common: its class, or an enum's constant. */
  static boolean locksCommon(ClassPath classPath, String owner, MethodNode method) {
    return isStaticSynchronized(method)
        || ((method.access & (Opcodes.ACC_SYNCHRONIZED | Opcodes.ACC_NATIVE))
                == Opcodes.ACC_SYNCHRONIZED
            && classPath.enumOf(owner) != null);
  }

  /** Whether a method plainly locks a class. */
  static boolean locksClass(MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction.getOpcode() == Opcodes.MONITORENTER
          && Instructions.before(Instructions.before(Instructions.before(instruction)))
              instanceof LdcInsnNode) {
        return true;
      }
    }
    return isStaticSynchronized(method);
  }

  /** Leaves the lock in a method, and returns a new one that has its code. */
  static MethodNode unlock(ClassNode owner, MethodNode method) {
    MethodNode body = ClassRewriter.moveCode(method, method.name + "$iv4xrl$locked");
    boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
    body.access &= isStatic ? ~0 : ~Opcodes.ACC_STATIC;
    int opcode = isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKESPECIAL;
    MethodInsnNode call = new MethodInsnNode(opcode, owner.name, body.name, body.desc, false);
    List<Type> parameters = Instructions.operands(call);
    int lock = parameters.stream().mapToInt(Type::getSize).sum();
    LabelNode start = new LabelNode();
    LabelNode end = new LabelNode();
    LabelNode handler = new LabelNode();
    method.access &= ~Opcodes.ACC_SYNCHRONIZED;
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, end, handler, null));
    method.instructions =
        Instructions.of(
            isStatic
                ? new LdcInsnNode(Type.getObjectType(owner.name))
                : new VarInsnNode(Opcodes.ALOAD, 0),
            lockOf(),
            Opcodes.DUP,
            new VarInsnNode(Opcodes.ASTORE, lock),
            Opcodes.MONITORENTER,
            start,
            Instructions.load(parameters, 0),
            call,
            end,
            new VarInsnNode(Opcodes.ALOAD, lock),
            Opcodes.MONITOREXIT,
            Type.getReturnType(method.desc).getOpcode(Opcodes.IRETURN),
            handler);
    if (Instructions.hasFrames(owner)) {
      Object[] locals = new Object[lock + 1];
      Arrays.fill(locals, Opcodes.TOP);
      locals[lock] = OBJECT;
      Object[] stack = {"java/lang/Throwable"};
      method.instructions.add(new FrameNode(Opcodes.F_NEW, locals.length, locals, 1, stack));
    }
    method.instructions.add(
        Instructions.of(new VarInsnNode(Opcodes.ALOAD, lock), Opcodes.MONITOREXIT, Opcodes.ATHROW));
    return body;
  }

  /**
   * Exchanges the object of a synchronized block before its variable gets it, because the JIT only
   * compiles a method whose monitors it can pair.
   */
  static boolean rewriteBlock(MethodNode method, AbstractInsnNode monitorEnter) {
    AbstractInsnNode last = Instructions.before(monitorEnter);
    AbstractInsnNode first = Instructions.before(last);
    boolean duplicates = Instructions.is(first, Opcodes.DUP);
    if (!((duplicates ? last : first) instanceof VarInsnNode store)
        || store.getOpcode() != Opcodes.ASTORE
        || !(last instanceof VarInsnNode same && same.var == store.var)
        || !widenToObject(store)) {
      return false;
    }
    method.instructions.insertBefore(first, lockOf());
    return true;
  }

  /** Makes frames say Object for a variable, unless they show that it cannot be a class. */
  private static boolean widenToObject(VarInsnNode store) {
    for (AbstractInsnNode next = store.getNext(); next != null; next = next.getNext()) {
      if (next.getOpcode() == Opcodes.ASTORE && ((VarInsnNode) next).var == store.var) {
        break;
      }
      int index = next instanceof FrameNode frame ? indexOf(frame, store.var) : 0;
      if (next instanceof FrameNode frame) {
        if (index < 0 || !(frame.local.get(index) instanceof String type)) {
          break;
        }
        if (!type.equals(OBJECT) && !type.equals("java/lang/Class")) {
          return false;
        }
        frame.local.set(index, OBJECT);
      }
    }
    return true;
  }

  private static int indexOf(FrameNode frame, int variable) {
    int at = 0;
    for (int index = 0; index < frame.local.size(); index++) {
      if (at == variable) {
        return index;
      }
      Object type = frame.local.get(index);
      at += type.equals(Opcodes.LONG) || type.equals(Opcodes.DOUBLE) ? 2 : 1;
    }
    return -1;
  }

  /** Rewrites {@code wait}, {@code notify} and their like. Returns whether the call was one. */
  static boolean rewrite(CallSite site) {
    MethodInsnNode call = site.call();
    boolean usesMonitor =
        switch (call.owner) {
          case "java/lang/Thread" -> call.name.equals("holdsLock");
          default ->
              call.getOpcode() != Opcodes.INVOKESTATIC
                  && MONITOR_METHODS.contains(call.name + call.desc);
        };
    if (usesMonitor) {
      site.before(site.spill(), site.operand(0), lockOf(), site.operandsFrom(1));
      if (call.getOpcode() != Opcodes.INVOKESTATIC) {
        // These methods are final, so a call through super or an interface is the same call.
        call.setOpcode(Opcodes.INVOKEVIRTUAL);
        call.owner = OBJECT;
        call.itf = false;
      }
    }
    return usesMonitor;
  }

  private static MethodInsnNode lockOf() {
    return Instructions.callStatic(Statics.class, "lock", "(L" + OBJECT + ";)L" + OBJECT + ";");
  }
}
