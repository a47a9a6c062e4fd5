package eu.iv4xr.rl.runtime.isolation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The program's instructions, decoded only for the classes that a question leads to. */
final class Code {
  /** An instruction that reads or writes a field, and the method that it is in. */
  record Access(Body body, FieldInsnNode instruction) {
    boolean writes() {
      int opcode = instruction.getOpcode();
      return opcode == Opcodes.PUTSTATIC || opcode == Opcodes.PUTFIELD;
    }
  }

  private final Program program;
  private final ClassPath classPath;
  private final Map<ClassFile, Map<String, Body>> bodies = new HashMap<>();
  private final Map<ClassFile, Map<String, List<Access>>> accesses = new HashMap<>();

  Code(Program program) {
    this.program = program;
    classPath = program.classPath();
  }

  /** Every instruction in the program that may read or write a field. */
  List<Access> accesses(ClassFile owner, FieldNode field) {
    List<Access> found = new ArrayList<>();
    for (ClassFile file : program.mentioning(field.name, field.desc)) {
      decode(file);
      for (Access access : accesses.get(file).getOrDefault(field.name + field.desc, List.of())) {
        if (classPath.lineage(access.instruction().owner).contains(owner)) {
          found.add(access);
        }
      }
    }
    return found;
  }

  Collection<Body> bodies(ClassFile file) {
    return decode(file).values();
  }

  /** The method that a class declares or has from a superclass; null if that has no code here. */
  Body resolve(String owner, String name, String descriptor) {
    for (ClassFile file = classPath.find(owner);
        file != null;
        file = classPath.find(file.outline().superName)) {
      if (file.method(name, descriptor) != null) {
        return decode(file).get(name + descriptor);
      }
    }
    return null;
  }

  /** Every method that a call may run; null if some of them cannot be read. */
  List<Body> targets(MethodInsnNode call) {
    ClassFile owner = classPath.find(call.owner);
    if (owner == null) {
      return null;
    }
    Body named = resolve(call.owner, call.name, call.desc);
    if (call.getOpcode() == Opcodes.INVOKESTATIC || call.getOpcode() == Opcodes.INVOKESPECIAL) {
      return named == null ? null : List.of(named);
    }
    if (program.hasLambdasOf(owner)) {
      return null;
    }
    // A subclass's method of the same name does not override one that it cannot access.
    List<Body> targets = new ArrayList<>(named == null ? List.of() : List.of(named));
    for (ClassFile type : program.subtypes(owner)) {
      if (!type.is(Opcodes.ACC_ABSTRACT)) {
        Body target = resolve(type.name(), call.name, call.desc);
        if (target == null) {
          return null;
        }
        targets.add(target);
      }
    }
    return targets.isEmpty() ? null : targets;
  }

  /** The program's methods that may override a JDK method. */
  List<Body> overrides(MethodInsnNode call) {
    List<Body> found = new ArrayList<>();
    for (ClassFile file : program.files()) {
      if (file.method(call.name, call.desc) != null) {
        Body body = decode(file).get(call.name + call.desc);
        if (body != null) {
          found.add(body);
        }
      }
    }
    return found;
  }

  private Map<String, Body> decode(ClassFile file) {
    if (!bodies.containsKey(file)) {
      ClassNode node = new ClassNode();
      if (file.whyUnreadable() == null) {
        new ClassReader(file.bytes())
            .accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      }
      bodies.put(file, new HashMap<>());
      accesses.put(file, new HashMap<>());
      for (MethodNode method : node.methods) {
        if (method.instructions.size() > 0) {
          add(new Body(file, method));
        }
      }
    }
    return bodies.get(file);
  }

  private void add(Body body) {
    bodies.get(body.owner()).put(body.method().name + body.method().desc, body);
    for (AbstractInsnNode instruction : body.method().instructions) {
      if (instruction instanceof FieldInsnNode field) {
        accesses
            .get(body.owner())
            .computeIfAbsent(field.name + field.desc, key -> new ArrayList<>())
            .add(new Access(body, field));
      }
    }
  }
}
