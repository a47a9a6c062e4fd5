package eu.iv4xr.rl.runtime.isolation;

import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Where the static fields of one class live.
 *
 * <p>A class with a pure initialiser runs it once, and every instance reads the class's own fields
 * until some instance could change one. From then on each instance has a holder for the fields that
 * are not constants. Any other class has a holder for each instance from the start, and each
 * instance runs its initialiser when a JVM of its own would.
 *
 * @param whyImpure null if the initialiser is pure
 * @param moved the static fields that the holder has
 * @param slot the holder's place in an instance's table; negative if the class needs no holder
 */
record Layout(ClassFile file, String whyImpure, Set<FieldNode> moved, int slot) {
  static final String HOLDER_SUFFIX = "$$Statics";

  /**
   * The holder's flag that ends a short cut. With a pure initialiser, some instance may have
   * changed a field. With any other, some instance may not have run it yet.
   */
  static final String APART = "iv4xrl$apart";

  /** The method that has the code of the static initialiser. */
  static final String INITIALISE = "iv4xrl$initialise";

  boolean isPure() {
    return whyImpure == null;
  }

  boolean hasHolder() {
    return slot >= 0;
  }

  String holder() {
    return file.name() + HOLDER_SUFFIX;
  }

  /** Pushes the current instance's holder, which has then been initialised. */
  MethodInsnNode fetchHolder() {
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, holder(), "iv4xrl$own", "()L" + holder() + ";", false);
  }

  /** Runs an initialiser that is not pure, unless the current instance has. */
  MethodInsnNode ensureInitialised() {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, holder(), "iv4xrl$ensure", "()V", false);
  }

  /** Takes the value of the class's own field, and gives the current instance's. */
  MethodInsnNode currentValue(FieldNode field) {
    String descriptor = "(" + field.desc + ")" + field.desc;
    return new MethodInsnNode(Opcodes.INVOKESTATIC, holder(), field.name, descriptor, false);
  }

  /** Why each instance needs its own static state, if the initialiser is the cause; else null. */
  String cause() {
    return isPure() ? null : "its static initialiser " + whyImpure;
  }
}
