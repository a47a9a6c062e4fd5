package eu.iv4xr.rl.runtime.isolation;

import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Visits the methods of a system that some roots can reach, by rapid type analysis: an instance
 * method counts once its class is instantiated, and something calls its name or the JDK may.
 */
abstract class CallWalk {
  /** A method, and the class that declares it. */
  record Body(ClassFile owner, MethodNode method) {
    boolean isInitialiser() {
      return method.name.equals(ClassFile.INITIALISER);
    }

    boolean is(int accessFlags) {
      return (method.access & accessFlags) != 0;
    }

    @Override
    public String toString() {
      return isInitialiser() ? "the static initialiser of " + owner : owner + "." + method.name;
    }
  }

  /** Checks of arguments, whose failures look at the thread's stack, and the list of an enum. */
  private static final List<String> KOTLIN_SUPPORT =
      List.of("kotlin/jvm/internal/Intrinsics", "kotlin/enums/");

  private static final Map<Class<?>, Set<String>> OVERRIDABLE = new WeakHashMap<>();

  final ClassPath classPath;

  private final Map<ClassFile, Map<String, MethodNode>> methods = new HashMap<>();
  private final Set<MethodNode> reached = new HashSet<>();
  private final Deque<Body> queue = new ArrayDeque<>();
  private final Set<ClassFile> instantiated = new HashSet<>();
  private final Set<String> dispatched = new HashSet<>();

  /** By name and descriptor, the methods of instantiated classes that nothing has called yet. */
  private final Map<String, List<Body>> uncalled = new HashMap<>();

  private final List<Body> waitingCallbacks = new ArrayList<>();
  private boolean callsBack;

  CallWalk(ClassPath classPath) {
    this.classPath = classPath;
  }

  /** Whether the walk has learned all that it can. */
  abstract boolean isSettled();

  abstract void enter(Body body);

  /** The JVM would initialise this class now, if it has not yet. */
  abstract void initialise(ClassFile file);

  void instantiated(ClassFile file) {}

  /** Sees every instruction of every method that is reached. */
  abstract void inspect(Body body, AbstractInsnNode instruction);

  /**
   * Sees a call that leaves the system.
   *
   * @param call for a method reference, an instruction that is in no method
   */
  abstract void callOut(Body body, MethodInsnNode call, String owner);

  /** Returns false if it gave up, after this many methods. */
  final boolean walk(int mostMethods) {
    for (int visited = 0; !queue.isEmpty() && !isSettled(); visited++) {
      if (visited == mostMethods) {
        return false;
      }
      Body body = queue.remove();
      enter(body);
      for (AbstractInsnNode instruction : body.method().instructions) {
        follow(body, instruction);
      }
    }
    return true;
  }

  private void follow(Body body, AbstractInsnNode instruction) {
    inspect(body, instruction);
    if (instruction instanceof MethodInsnNode call) {
      call(body, call);
    } else if (instruction.getOpcode() == Opcodes.NEW) {
      instantiate(((TypeInsnNode) instruction).desc);
    } else if (instruction instanceof FieldInsnNode access && Instructions.isStatic(access)) {
      ClassPath.Declared declared = classPath.resolve(access);
      if (declared != null) {
        use(declared.owner());
      }
    } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      for (Object argument : dynamic.bsmArgs) {
        if (argument instanceof Handle handle && handle.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          if (handle.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
            instantiate(handle.getOwner());
          }
          call(body, Instructions.callOf(handle));
        }
      }
    }
  }

  private void call(Body caller, MethodInsnNode call) {
    if (ClassPath.startsWithAny(call.owner, KOTLIN_SUPPORT)) {
      return;
    }
    String signature = call.name + call.desc;
    boolean virtual =
        call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE;
    if (virtual && dispatched.add(signature)) {
      uncalled.getOrDefault(signature, List.of()).forEach(this::reach);
    }
    if (!ClassPath.isLogging(call.owner)) {
      for (ClassFile file : classPath.lineage(call.owner)) {
        MethodNode method = methodsOf(file).get(signature);
        if (method != null) {
          if (call.getOpcode() == Opcodes.INVOKESTATIC) {
            use(file);
          }
          reach(new Body(file, method));
          return;
        }
      }
    }
    callOut(
        caller,
        call,
        ClassPath.isLogging(call.owner) ? call.owner : classPath.foreignBase(call.owner));
  }

  final void use(ClassFile file) {
    for (ClassFile each : classPath.lineage(file.name())) {
      if (each.equals(file)
          || (!file.is(Opcodes.ACC_INTERFACE) && each.isInitialisedWithSubtypes())) {
        initialise(each);
      }
    }
  }

  final void instantiate(String name) {
    ClassFile file = ClassPath.isLogging(name) ? null : classPath.find(name);
    if (file == null || !instantiated.add(file)) {
      return;
    }
    use(file);
    instantiated(file);
    Set<String> callbacks = new HashSet<>();
    for (String supertype : classPath.foreignSupertypes(name)) {
      callbacks.addAll(overridable(supertype));
    }
    for (ClassFile each : classPath.lineage(name)) {
      for (Map.Entry<String, MethodNode> entry : methodsOf(each).entrySet()) {
        Body body = new Body(each, entry.getValue());
        if (body.is(Opcodes.ACC_STATIC) || entry.getKey().startsWith("<")) {
          continue;
        }
        boolean callback = callbacks.contains(entry.getKey());
        if (dispatched.contains(entry.getKey()) || (callback && callsBack)) {
          reach(body);
        } else {
          if (callback) {
            waitingCallbacks.add(body);
          }
          uncalled.computeIfAbsent(entry.getKey(), key -> new ArrayList<>()).add(body);
        }
      }
    }
  }

  /** From now on, code outside the system may have been given any object that the walk has made. */
  final void allowCallbacks() {
    callsBack = true;
    waitingCallbacks.forEach(this::reach);
    waitingCallbacks.clear();
  }

  final void reach(Body body) {
    if (reached.add(body.method())) {
      queue.add(body);
    }
  }

  final void reachInitialiser(ClassFile file) {
    if (file.hasInitialiser()) {
      reach(new Body(file, methodsOf(file).get(ClassFile.INITIALISER + "()V")));
    }
  }

  /** By name and descriptor, in the order of the class file. */
  final Map<String, MethodNode> methodsOf(ClassFile file) {
    if (!methods.containsKey(file)) {
      Map<String, MethodNode> own = new LinkedHashMap<>();
      for (MethodNode method : classPath.methods(file)) {
        own.put(method.name + method.desc, method);
      }
      methods.put(file, own);
    }
    return methods.get(file);
  }

  /** The methods of a class outside the system through which it can call back into the system. */
  private Set<String> overridable(String name) {
    try {
      return overridable(Class.forName(name.replace('/', '.'), false, classPath.loader()));
    } catch (ClassNotFoundException | LinkageError e) {
      return Set.of(); // No subclass of it can be loaded either.
    }
  }

  private static Set<String> overridable(Class<?> type) {
    synchronized (OVERRIDABLE) {
      if (!OVERRIDABLE.containsKey(type)) {
        Set<String> signatures = new HashSet<>();
        for (Method method : type.getDeclaredMethods()) {
          signatures.add(method.getName() + Type.getMethodDescriptor(method));
        }
        for (Class<?> implemented : type.getInterfaces()) {
          signatures.addAll(overridable(implemented));
        }
        if (type.getSuperclass() != null) {
          signatures.addAll(overridable(type.getSuperclass()));
        }
        OVERRIDABLE.put(type, signatures);
      }
      return OVERRIDABLE.get(type);
    }
  }
}
