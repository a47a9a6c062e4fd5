package eu.iv4xr.rl.runtime.isolation;

import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** A method that has code. */
final class Body {
  private final ClassFile owner;
  private final MethodNode method;
  private ValueFlow flow;

  Body(ClassFile owner, MethodNode method) {
    this.owner = owner;
    this.method = method;
  }

  ClassFile owner() {
    return owner;
  }

  MethodNode method() {
    return method;
  }

  boolean initialises(ClassFile file) {
    return owner.equals(file) && method.name.equals("<clinit>");
  }

  boolean isConstructor() {
    return method.name.equals("<init>");
  }

  /**
   * Whether a reference may mean this method. All but constructors are inherited by other owners.
   */
  boolean mayBe(String namedOwner, String name, String descriptor) {
    return method.name.equals(name)
        && method.desc.equals(descriptor)
        && (!isConstructor() || owner.name().equals(namedOwner));
  }

  boolean mayCall(Body callee) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call
          && callee.mayBe(call.owner, call.name, call.desc)) {
        return true;
      }
    }
    return false;
  }

  ValueFlow flow() {
    if (flow == null) {
      flow = new ValueFlow(owner.name(), method);
    }
    return flow;
  }

  @Override
  public String toString() {
    return switch (method.name) {
      case "<init>" -> "a constructor of " + owner;
      case "<clinit>" -> "the static initialiser of " + owner;
      default -> owner + "." + method.name;
    };
  }
}
