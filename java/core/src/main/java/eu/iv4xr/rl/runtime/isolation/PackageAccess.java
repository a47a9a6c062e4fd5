package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.runtime.isolation.ClassFile.Member;
import java.util.LinkedHashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The JVM grants package access, and lets a package-private method be overridden, only within one
 * class loader. A copied class therefore takes along the neighbours that it needs in these ways.
 */
final class PackageAccess {
  private PackageAccess() {}

  static Set<ClassFile> neededBy(ClassFile file, ClassPath classPath) {
    Set<ClassFile> needed = new LinkedHashSet<>();
    for (String name : file.mentionedClasses()) {
      ClassFile used = areNeighbours(file.name(), name) ? classPath.find(name) : null;
      if (used != null && !used.is(Opcodes.ACC_PUBLIC)) {
        needed.add(used);
      }
    }
    for (Member member : file.mentionedMembers()) {
      for (ClassFile owner : classPath.lineage(member.owner())) {
        if (areNeighbours(file.name(), owner.name())
            && (accessOf(member, owner) & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PRIVATE)) == 0) {
          needed.add(owner);
        }
      }
    }
    for (ClassFile ancestor : classPath.lineage(file.outline().superName)) {
      if (areNeighbours(file.name(), ancestor.name()) && overridesInPackage(file, ancestor)) {
        needed.add(ancestor);
      }
    }
    return needed;
  }

  private static boolean overridesInPackage(ClassFile file, ClassFile ancestor) {
    int otherAccess = Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED | Opcodes.ACC_PRIVATE;
    for (MethodNode method : ancestor.outline().methods) {
      if ((method.access & otherAccess) == 0
          && !method.name.startsWith("<")
          && file.method(method.name, method.desc) != null) {
        return true;
      }
    }
    return false;
  }

  /** A member that the class does not declare asks nothing of it, like a public one. */
  private static int accessOf(Member member, ClassFile owner) {
    if (member.isField()) {
      FieldNode field = owner.field(member.name(), member.descriptor());
      return field == null ? Opcodes.ACC_PUBLIC : field.access;
    }
    MethodNode method = owner.method(member.name(), member.descriptor());
    return method == null ? Opcodes.ACC_PUBLIC : method.access;
  }

  private static boolean areNeighbours(String one, String other) {
    int end = one.lastIndexOf('/');
    return end == other.lastIndexOf('/') && one.regionMatches(0, other, 0, end);
  }
}
