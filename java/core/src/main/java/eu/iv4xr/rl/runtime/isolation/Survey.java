package eu.iv4xr.rl.runtime.isolation;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What the code that an environment can reach does with static state, chance and threads. It only
 * says whether classes need rewriting at all, so it may stop as soon as it knows the worst.
 */
final class Survey extends CallWalk {
  private static final int MOST_METHODS = 20_000;

  /** Ways to run code that no instruction names. */
  private static final Pattern OPENS =
      Pattern.compile(
          """
          java/lang/Class\\.(forName|newInstance)|.*Loader\\.(loadClass|defineClass|load\\w*)\
          |java/lang/reflect/(Method\\.invoke|Constructor\\.newInstance)\
          |java/lang/invoke/MethodHandles\\$Lookup\\.(findClass|define\\w+|find(Static|Virtual|Constructor))\
          |java/io/ObjectInputStream\\.read(Object|Unshared)|java/beans/(XMLDecoder|Beans)\\..*\
          |java/sql/DriverManager\\..*|javax/(script|naming)/.*\
          """);

  private static final Set<String> ALIKE_ON_ALL_THREADS =
      Set.of("getContextClassLoader", "getStackTrace", "interrupt", "isInterrupted");

  /** Null where static state stays as it is. */
  private final Layouts layouts;

  private final Map<String, String> causes = new LinkedHashMap<>();
  private final Set<ClassFile> handedOver = new HashSet<>();
  private final Set<String> calledOut = new HashSet<>();
  private final ThreadNeeds threads;
  private FieldUses uses;
  private boolean open;
  private boolean rewrites;

  Survey(ClassPath classPath, Layouts layouts, String environment) {
    super(classPath);
    this.layouts = layouts;
    threads = new ThreadNeeds(classPath.loader());
    allowCallbacks();
    handOver(environment);
    for (ClassFile file : classPath.lineage(environment)) {
      handOverAll(Objects.requireNonNullElse(file.outline().signature, ""));
      for (MethodNode method : methodsOf(file).values()) {
        if (method.name.equals("<init>")) {
          handOverParameters(method);
        }
      }
    }
    if (!walk(MOST_METHODS)) {
      open = true;
      threads.assumeTheWorst();
    }
    open |= classPath.hasMetUnreadable();
  }

  boolean needsRewriting() {
    return open || rewrites || !causes.isEmpty();
  }

  ThreadUse threadUse() {
    return threads.use(open);
  }

  Map<String, String> causes() {
    return causes;
  }

  @Override
  boolean isSettled() {
    return layouts == null ? needsRewriting() : open && threads.waits();
  }

  /** This library makes and calls objects of the classes that it is given, by reflection. */
  private void handOver(String name) {
    ClassFile file = ClassPath.isLogging(name) ? null : classPath.find(name);
    if (file == null || !handedOver.add(file)) {
      return;
    }
    instantiate(name);
    for (ClassFile each : classPath.lineage(name)) {
      for (MethodNode method : methodsOf(each).values()) {
        if (!method.name.equals(ClassFile.INITIALISER)) {
          reach(new Body(each, method));
        }
      }
    }
    if (file.is(Opcodes.ACC_RECORD)) {
      for (FieldNode field : file.outline().fields) {
        handOverAll(field.signature == null ? field.desc : field.signature);
      }
    }
    if (file.outline().permittedSubclasses != null) {
      file.outline().permittedSubclasses.forEach(this::handOver);
    }
  }

  private void handOverParameters(MethodNode method) {
    handOverAll(method.signature == null ? method.desc : method.signature);
  }

  private void handOverAll(String signature) {
    for (String part : signature.split("[;<]", -1)) {
      handOver(part.substring(part.indexOf('L') + 1));
    }
  }

  @Override
  void enter(Body body) {
    if (body.is(Opcodes.ACC_NATIVE)) {
      threads.assumeTheWorst();
    }
    if (layouts != null) {
      uses = new FieldUses(layouts.types(), body.owner().name(), body.method());
      if (ClassLocks.locksClass(body.method()) && !layouts.isDeclared(body.owner().name())) {
        causes.putIfAbsent(body.owner().toString(), body + " locks a class");
      }
    }
  }

  @Override
  void instantiated(ClassFile file) {
    for (ClassFile each : classPath.lineage(file.name())) {
      for (MethodNode method : methodsOf(each).values()) {
        if (method.visibleAnnotations != null && isOurs(method.visibleAnnotations)) {
          reach(new Body(each, method));
          handOverParameters(method);
        }
      }
    }
  }

  /** Such as {@code Exposed}: a mark on a method that this library will call. */
  private static boolean isOurs(List<AnnotationNode> annotations) {
    return annotations.stream().anyMatch(annotation -> annotation.desc.startsWith("Leu/iv4xr/"));
  }

  @Override
  void initialise(ClassFile file) {
    reachInitialiser(file);
    if (layouts != null && layouts.of(file).hasHolder() && !layouts.of(file).isPure()) {
      causes.putIfAbsent(file.toString(), layouts.of(file).cause());
    }
  }

  @Override
  void inspect(Body body, AbstractInsnNode instruction) {
    if (instruction instanceof LdcInsnNode constant
        && constant.cst instanceof Type type
        && type.getSort() == Type.OBJECT) {
      handOver(type.getInternalName());
    } else if (instruction instanceof FieldInsnNode access && layouts != null) {
      access(body, access);
    }
  }

  private void access(Body body, FieldInsnNode access) {
    ClassPath.Declared declared = classPath.resolve(access);
    Layout layout = layouts.holding(declared);
    boolean initialising =
        Instructions.isStatic(access) ? body.isInitialiser() : body.method().name.equals("<init>");
    if (layout == null
        || (initialising && body.owner().equals(declared.owner()))
        || causes.containsKey(layout.file().toString())
        || uses.readsValue(access, declared)
        || uses.elementReads(access, declared) != null) {
      return;
    }
    String field = (Instructions.isStatic(access) ? "the static field " : "the enum's field ");
    String how = Instructions.writes(access) ? " is assigned in " : " may be changed by ";
    causes.put(layout.file().toString(), field + declared + how + body);
  }

  @Override
  void callOut(Body body, MethodInsnNode call, String owner) {
    String method = owner + "." + call.name;
    rewrites |= RandomCalls.isUnseeded(call);
    if (method.equals("java/lang/Thread.currentThread")
        && call.getNext() instanceof MethodInsnNode next
        && ALIKE_ON_ALL_THREADS.contains(next.name)) {
      return;
    }
    if (method.equals("java/lang/Class.forName")
        && call.getPrevious() instanceof LdcInsnNode constant
        && constant.cst instanceof String name
        && classPath.find(name.replace('.', '/')) == null) {
      return; // A test for a class that is missing, or is the JDK's.
    }
    if (calledOut.add(method + call.desc)) {
      open |= OPENS.matcher(method).matches();
      rewrites |= layouts != null && ReflectiveCalls.reachesFields(owner, call.name);
      threads.call(method, call.desc);
    }
  }
}
