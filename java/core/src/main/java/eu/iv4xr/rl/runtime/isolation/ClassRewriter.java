package eu.iv4xr.rl.runtime.isolation;

import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SerialVersionUIDAdder;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Rewrites one class of a system as it loads. */
final class ClassRewriter {
  /** Private, so that reflection on public members and {@code serialVersionUID} see no change. */
  static final int ADDED = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;

  private final byte[] original;
  private final ClassNode node;
  private final ClassPath classPath;

  /** Null where static state stays as it is. */
  private final Layouts layouts;

  private boolean changed;
  private int references;

  /** The repeated initialiser of an interface that is too old to have it as a method. */
  private MethodNode forHolder;

  ClassRewriter(byte[] original, ClassPath classPath, Layouts layouts) {
    this(original, classPath, layouts, false);
  }

  /**
   * @param compact for a class with a method that would otherwise grow past the JVM's limit
   */
  ClassRewriter(byte[] original, ClassPath classPath, Layouts layouts, boolean compact) {
    this.classPath = classPath;
    this.original = original;
    this.layouts = layouts;
    node = ClassFile.read(original, new ClassNode(), ClassReader.EXPAND_FRAMES);
    if (LoaderCalls.URL_LOADER.equals(node.superName)) {
      node.superName = LoaderCalls.PLUGIN_LOADER; // Its constructors are about to change too.
    }
    if (compact && layouts != null && Instructions.takesNewMethods(node)) {
      outlineAccesses();
    }
    for (MethodNode method : List.copyOf(node.methods)) {
      changed |= layouts != null && FieldRewriter.rewrite(layouts, node, method);
      changed |= rewriteCalls(method);
      bridgeMethodReferences(method);
    }
  }

  /**
   * Turns each access to a held field into a call of the same length, to a method that makes it.
   */
  private void outlineAccesses() {
    Map<String, MethodNode> accessors = new LinkedHashMap<>();
    boolean inInterface = (node.access & Opcodes.ACC_INTERFACE) != 0;
    for (MethodNode method : node.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof FieldInsnNode access
            && Instructions.isStatic(access)
            && layouts.holding(classPath.resolve(access)) != null) {
          String key = access.getOpcode() + access.owner + "." + access.name + access.desc;
          MethodNode to = accessors.computeIfAbsent(key, k -> accessor(access, accessors.size()));
          method.instructions.set(
              access,
              new MethodInsnNode(Opcodes.INVOKESTATIC, node.name, to.name, to.desc, inInterface));
        }
      }
    }
    node.methods.addAll(accessors.values());
  }

  private static MethodNode accessor(FieldInsnNode access, int number) {
    Type type = Type.getType(access.desc);
    boolean writes = Instructions.writes(access);
    String descriptor = writes ? "(" + type + ")V" : "()" + type;
    MethodNode method = new MethodNode(ADDED, "iv4xrl$access$" + number, descriptor, null, null);
    method.maxLocals = type.getSize();
    method.maxStack = type.getSize();
    method.instructions =
        Instructions.of(
            Instructions.load(writes ? List.of(type) : List.of(), 0),
            access.clone(Map.of()),
            Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
    return method;
  }

  /** Also moves the class's own static state. */
  ClassRewriter lay(Layout layout) {
    if (!layouts.isDeclared(node.name)) {
      unlockMethods();
    }
    if (!layout.hasHolder()) {
      return this;
    }
    changed = true;
    for (MethodNode method : List.copyOf(node.methods)) {
      if (method.name.equals(ClassFile.INITIALISER)) {
        boolean hasNativeCode =
            node.methods.stream().anyMatch(each -> (each.access & Opcodes.ACC_NATIVE) != 0);
        MethodNode repeated = Initialisers.split(layout, method, hasNativeCode);
        if (Instructions.takesNewMethods(node)) {
          node.methods.add(repeated);
        } else {
          forHolder = repeated;
        }
      } else if (!layout.isPure() && initialisesItsClass(method)) {
        method.instructions.insert(layout.ensureInitialised());
      }
    }
    return this;
  }

  byte[] bytes() {
    return changed || mentionsThreadLocalRandom(original) ? write(node) : original;
  }

  static byte[] holder(Layout layout, byte[] classFile, Layouts layouts) {
    ClassNode holder = HolderClass.of(layout);
    if (!Instructions.takesNewMethods(layout.file().outline()) && layout.file().hasInitialiser()) {
      MethodNode repeated =
          new ClassRewriter(classFile, layouts.classPath(), layouts).lay(layout).forHolder;
      repeated.access = Opcodes.ACC_STATIC;
      holder.methods.add(repeated);
    }
    return write(holder);
  }

  /** Leaves a method empty, and returns a new static one that has its code. */
  static MethodNode moveCode(MethodNode from, String name) {
    MethodNode to = new MethodNode(ADDED, name, from.desc, null, null);
    to.access |= from.access & Opcodes.ACC_STRICT;
    to.instructions = from.instructions;
    to.tryCatchBlocks = from.tryCatchBlocks;
    to.localVariables = from.localVariables;
    from.instructions = new InsnList();
    from.tryCatchBlocks = new ArrayList<>();
    from.localVariables = null;
    from.visibleLocalVariableAnnotations = null;
    from.invisibleLocalVariableAnnotations = null;
    return to;
  }

  /** Private methods that a compiler added are only called by code that has done so. */
  private static boolean initialisesItsClass(MethodNode method) {
    return method.instructions.size() > 0
        && (method.name.equals("<init>")
            || ((method.access & Opcodes.ACC_STATIC) != 0 && (method.access & ADDED) != ADDED));
  }

  private void unlockMethods() {
    List<MethodNode> locked =
        node.methods.stream()
            .filter(method -> ClassLocks.locksCommon(classPath, node.name, method))
            .toList();
    if (!locked.isEmpty()) {
      changed = true;
      keepSerialVersion();
    }
    for (MethodNode method : locked) {
      node.methods.add(ClassLocks.unlock(node, method));
    }
  }

  /** The default {@code serialVersionUID} depends on which methods are synchronized. */
  private void keepSerialVersion() {
    if (classPath.foreignSupertypes(node.name).stream().anyMatch(this::isSerializable)) {
      node.accept(
          new SerialVersionUIDAdder(Opcodes.ASM9, null) {
            @Override
            protected void addSVUID(long version) {
              node.visitField(ADDED | Opcodes.ACC_FINAL, "serialVersionUID", "J", null, version);
            }
          });
    }
  }

  private boolean isSerializable(String foreign) {
    try {
      return Serializable.class.isAssignableFrom(
          Class.forName(foreign.replace('/', '.'), false, classPath.loader()));
    } catch (ClassNotFoundException e) {
      return false; // Its subclass will fail to load, and say so.
    }
  }

  private boolean rewriteCalls(MethodNode method) {
    boolean any = false;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof MethodInsnNode call) {
        any |= rewrite(new CallSite(node, method, call));
      } else if (instruction.getOpcode() == Opcodes.NEW
          && instruction instanceof TypeInsnNode allocation
          && allocation.desc.equals(LoaderCalls.URL_LOADER)) {
        allocation.desc = LoaderCalls.PLUGIN_LOADER;
      } else if (instruction.getOpcode() == Opcodes.MONITORENTER && layouts != null) {
        any |= ClassLocks.rewriteBlock(method, instruction);
      }
    }
    return any;
  }

  private boolean rewrite(CallSite site) {
    MethodInsnNode call = site.call();
    if (RandomCalls.isUnseeded(call)) {
      RandomCalls.rewrite(site.method().instructions, call, node.name + "." + site.method().name);
      return true;
    }
    return LoaderCalls.rewrite(site, classPath)
        || ThreadCalls.bindTasks(site)
        || (layouts != null
            && (ReflectiveCalls.rewrite(site)
                || ThreadCalls.rewrite(site, layouts)
                || ClassLocks.rewrite(site)));
  }

  /** A reference such as {@code Math::random} gets a method with a call that can be rewritten. */
  private void bridgeMethodReferences(MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof InvokeDynamicInsnNode lambda
          && lambda.bsm.getOwner().equals(Instructions.LAMBDAS)
          && lambda.bsm.getName().equals("metafactory")
          && lambda.bsmArgs[1] instanceof Handle target
          && target.getTag() != Opcodes.H_INVOKESPECIAL
          && target.getOwner().startsWith("java")
          && Instructions.takesNewMethods(node)) {
        // Chance is keyed by this name, so it must not depend on what else is rewritten.
        MethodNode bridge = bridge("iv4xrl$reference$" + references++, target, lambda);
        if (rewriteCalls(bridge)) {
          changed = true;
          node.methods.add(bridge);
          boolean inInterface = (node.access & Opcodes.ACC_INTERFACE) != 0;
          lambda.bsmArgs[1] =
              new Handle(Opcodes.H_INVOKESTATIC, node.name, bridge.name, bridge.desc, inInterface);
        }
      }
    }
  }

  private static MethodNode bridge(String name, Handle target, InvokeDynamicInsnNode lambda) {
    MethodInsnNode call = Instructions.callOf(target);
    boolean constructs = target.getTag() == Opcodes.H_NEWINVOKESPECIAL;
    List<Type> parameters = Instructions.operands(call);
    Type[] captured = Type.getArgumentTypes(lambda.desc);
    for (int i = 0; i < captured.length; i++) {
      parameters.set(i, captured[i]); // The factory demands these exactly of a static method.
    }
    Type result = constructs ? Type.getObjectType(call.owner) : Type.getReturnType(call.desc);
    String descriptor = Type.getMethodDescriptor(result, parameters.toArray(Type[]::new));
    MethodNode bridge = new MethodNode(ADDED, name, descriptor, null, null);
    bridge.maxLocals = parameters.stream().mapToInt(Type::getSize).sum();
    if (constructs) {
      bridge.instructions = Instructions.of(new TypeInsnNode(Opcodes.NEW, call.owner), Opcodes.DUP);
    }
    bridge.instructions.add(
        Instructions.of(Instructions.load(parameters, 0), call, result.getOpcode(Opcodes.IRETURN)));
    return bridge;
  }

  private static boolean mentionsThreadLocalRandom(byte[] classFile) {
    return new String(classFile, StandardCharsets.ISO_8859_1).contains(RandomCalls.THREAD_LOCAL);
  }

  private static byte[] write(ClassNode node) {
    if ((node.version & 0xffff) < Opcodes.V1_5) {
      node.version = Opcodes.V1_5; // The first with class literals.
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    node.accept(writer);
    byte[] bytes = writer.toByteArray();
    if (!mentionsThreadLocalRandom(bytes)) {
      return bytes;
    }
    // It is final, so its stand-in must take its place in every signature.
    ClassWriter remapped = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    String standIn = Type.getInternalName(InstanceRandom.class);
    node.accept(
        new ClassRemapper(
            remapped, new SimpleRemapper(Opcodes.ASM9, RandomCalls.THREAD_LOCAL, standIn)));
    return remapped.toByteArray();
  }
}
