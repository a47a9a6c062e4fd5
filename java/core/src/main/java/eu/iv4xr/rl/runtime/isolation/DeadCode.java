package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.generic.Exposed;
import eu.iv4xr.rl.runtime.isolation.ClassFile.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/**
 * The methods that can never run. Most of a library is unused, and what such a method would do to a
 * static field is no reason to copy it. A static method or a constructor can run if a caller can;
 * an instance method can run if a constructor of its class can.
 */
final class DeadCode {
  private final Program program;
  private final Code code;
  private final List<ClassFile> environmentLineage;
  private final boolean anyMayRun;
  private final Set<Body> dead = new HashSet<>();

  DeadCode(Program program, Code code, String environment) {
    this.program = program;
    this.code = code;
    environmentLineage = program.classPath().lineage(environment);
    anyMayRun = program.files().stream().anyMatch(HiddenCode::callsByName);
  }

  /** Searches back from a method for an entry point. */
  boolean contains(Body body) {
    Set<Body> seen = new HashSet<>(List.of(body));
    Deque<Body> queue = new ArrayDeque<>(seen);
    while (!queue.isEmpty()) {
      Body next = queue.remove();
      if (isEntryPoint(next)) {
        return false;
      }
      for (Body enabler : enablersOf(next)) {
        if (!dead.contains(enabler) && seen.add(enabler)) {
          queue.add(enabler);
        }
      }
    }
    dead.addAll(seen);
    return true;
  }

  /**
   * The runtime calls environments and builds records by reflection; lambdas have no constructor.
   */
  private boolean isEntryPoint(Body body) {
    ClassFile owner = body.owner();
    MethodNode method = body.method();
    if (anyMayRun
        || body.initialises(owner)
        || environmentLineage.contains(owner)
        || isExposed(method)
        || owner.is(Opcodes.ACC_RECORD | Opcodes.ACC_INTERFACE)) {
      return true;
    }
    for (ClassFile file : program.mentioning(method.name, method.desc)) {
      for (Member handle : file.handles()) {
        if (body.mayBe(handle.owner(), handle.name(), handle.descriptor())) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isExposed(MethodNode method) {
    return method.visibleAnnotations != null
        && method.visibleAnnotations.stream()
            .anyMatch(annotation -> annotation.desc.equals(Type.getDescriptor(Exposed.class)));
  }

  private List<Body> enablersOf(Body body) {
    List<Body> enablers = new ArrayList<>();
    MethodNode method = body.method();
    if ((method.access & Opcodes.ACC_STATIC) != 0 || body.isConstructor()) {
      for (ClassFile file : program.mentioning(method.name, method.desc)) {
        code.bodies(file).stream().filter(caller -> caller.mayCall(body)).forEach(enablers::add);
      }
    } else {
      code.bodies(body.owner()).stream().filter(Body::isConstructor).forEach(enablers::add);
    }
    return enablers;
  }
}
