package eu.iv4xr.rl.runtime.isolation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Decides the layout of each class, from that class and the code that its initialiser runs. */
final class Layouts {
  private static final AtomicInteger SLOTS = new AtomicInteger();

  /**
   * Initialisers that may wait for one another's verdicts, which all takes a loading thread's
   * stack.
   */
  private static final int MOST_NESTED = 24;

  /** The tables that compilers add to an enum. */
  private static final Set<String> ENUM_TABLES = Set.of("$VALUES", "ENUM$VALUES", "$ENTRIES");

  /** How the names start of the tables that they add for a switch. */
  private static final List<String> SWITCH_TABLES = List.of("$SwitchMap$", "$EnumSwitchMapping$");

  private static final Set<String> UNMODIFIABLE =
      Set.of("of", "ofEntries", "copyOf", "emptyList", "emptySet", "emptyMap");

  private static final Pattern FLAT_COLLECTION =
      Pattern.compile("Ljava/util/(?:List|Set|Map|Collection)<((?:L[^<;]+;)+)>;");

  private final ClassPath classPath;
  private final Declarations declarations;
  private final ImmutableTypes types;
  private final boolean instancesSetProperties;
  private final Map<ClassFile, Layout> layouts = new HashMap<>();
  private final Set<FieldNode> constants = new HashSet<>();
  private final Set<ClassFile> deciding = new HashSet<>();

  Layouts(ClassPath classPath, Declarations declarations, String environment) {
    this.classPath = classPath;
    this.declarations = declarations;
    types = new ImmutableTypes(classPath);
    instancesSetProperties =
        classPath.lineage(environment).stream()
            .flatMap(file -> classPath.methods(file).stream())
            .flatMap(method -> Stream.of(method.instructions.toArray()))
            .anyMatch(
                each ->
                    each instanceof MethodInsnNode call
                        && call.owner.equals("java/lang/System")
                        && call.name.matches("setProperty|[gs]etProperties"));
  }

  /** Whether the environment's own class does, as a way to hand its config to initialisers. */
  boolean instancesSetProperties() {
    return instancesSetProperties;
  }

  ClassPath classPath() {
    return classPath;
  }

  ImmutableTypes types() {
    return types;
  }

  boolean hasDeclarations() {
    return declarations.haveCoveredAny();
  }

  boolean isDeclared(String name) {
    return declarations.cover(name);
  }

  synchronized Layout of(ClassFile file) {
    if (!layouts.containsKey(file)) {
      deciding.add(file);
      try {
        layouts.put(file, decide(file));
      } finally {
        deciding.remove(file);
      }
    }
    return layouts.get(file);
  }

  /** False for initialisers that form a cycle, whose results depend on which runs first. */
  synchronized boolean isKnownPure(ClassFile file) {
    return (layouts.containsKey(file)
            || (!deciding.contains(file) && deciding.size() < MOST_NESTED))
        && of(file).isPure();
  }

  /** Whether a static field, or a field of an enum, has one value for ever and for all. */
  synchronized boolean isSharedConstant(ClassPath.Declared declared) {
    if (declared.is(Opcodes.ACC_STATIC)) {
      of(declared.owner());
      return constants.contains(declared.field());
    }
    return of(classPath.enumOf(declared.owner().name())).isPure() && isFixed(declared.field());
  }

  /** The layout whose holder has this static field, or this field of an enum; else null. */
  Layout holding(ClassPath.Declared declared) {
    if (declared == null) {
      return null;
    }
    if (declared.is(Opcodes.ACC_STATIC)) {
      Layout layout = of(declared.owner());
      return layout.moved().contains(declared.field()) ? layout : null;
    }
    Layout layout = ofEnum(declared.owner().name());
    return layout == null || isSharedConstant(declared) ? null : layout;
  }

  /** The layout of the enum that a class belongs to, if that has a holder; else null. */
  Layout ofEnum(String name) {
    ClassFile file = classPath.enumOf(name);
    return file != null && of(file).hasHolder() ? of(file) : null;
  }

  private Layout decide(ClassFile file) {
    if (isSwitchTable(file)) {
      constants.addAll(file.outline().fields);
      return new Layout(file, null, Set.of(), -1);
    }
    Purity purity = new Purity(this, file);
    String whyImpure = purity.whyImpure();
    Set<FieldNode> fixed = new HashSet<>();
    Set<FieldNode> moved = new LinkedHashSet<>();
    for (FieldNode field : file.outline().fields) {
      if ((field.access & Opcodes.ACC_STATIC) != 0 && !isLiteral(field)) {
        (whyImpure == null && isConstant(file, field, purity) ? fixed : moved).add(field);
      }
    }
    // A second run would put a second object, and not the constant, into a registry.
    if (purity.makesImmutableObjects()
        && fixed.stream().anyMatch(field -> !holdsPlainValues(field.desc))
        && moved.stream().anyMatch(field -> !holdsPlainValues(field.desc))) {
      whyImpure = "makes constants that its other fields may hold too";
      moved.addAll(fixed);
    }
    file.outline().fields.stream().filter(field -> !moved.contains(field)).forEach(constants::add);
    if (declarations.cover(file.name())) {
      return new Layout(file, whyImpure, Set.of(), -1);
    }
    boolean needsHolder = whyImpure != null || !moved.isEmpty() || hasConstantsThatChange(file);
    return new Layout(file, whyImpure, moved, needsHolder ? SLOTS.getAndIncrement() : -1);
  }

  private boolean holdsPlainValues(String descriptor) {
    return types.isAlikeInEveryRun(Type.getType(descriptor.replace("[", "")));
  }

  /** It maps ordinals, which are the same for all, whatever else the enums' initialisers do. */
  private static boolean isSwitchTable(ClassFile file) {
    boolean tables = file.is(Opcodes.ACC_SYNTHETIC) && !file.outline().fields.isEmpty();
    for (FieldNode field : file.outline().fields) {
      tables &= ClassPath.startsWithAny(field.name, SWITCH_TABLES);
    }
    return tables;
  }

  private static boolean isLiteral(FieldNode field) {
    return (field.access & Opcodes.ACC_FINAL) != 0
        && (field.value != null || field.name.equals(Initialisers.ASSERTIONS));
  }

  private boolean isFixed(FieldNode field) {
    return (field.access & Opcodes.ACC_FINAL) != 0 && types.contains(Type.getType(field.desc));
  }

  private boolean isConstant(ClassFile file, FieldNode field, Purity purity) {
    if ((field.access & Opcodes.ACC_FINAL) == 0) {
      return false;
    }
    boolean byKind =
        isFixed(field)
            || (file.isEnum() && ENUM_TABLES.contains(field.name))
            || (ImmutableTypes.isSpace(field.desc) && !purity.makesMutableObjects());
    for (MethodNode method : classPath.methods(file)) {
      boolean initialiser = method.name.equals(ClassFile.INITIALISER);
      // Before Java 9, any method of a class could assign its final fields.
      if (!initialiser && (file.outline().version & 0xffff) >= Opcodes.V9) {
        continue;
      }
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction.getOpcode() == Opcodes.PUTSTATIC
            && ((FieldInsnNode) instruction).name.equals(field.name)
            && !(initialiser && (byKind || makesConstant(instruction.getPrevious(), field)))) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * A lambda that captures nothing, an empty array, or an unmodifiable collection of immutable
   * values.
   */
  private boolean makesConstant(AbstractInsnNode maker, FieldNode field) {
    if (maker instanceof InvokeDynamicInsnNode lambda) {
      return lambda.desc.startsWith("()");
    }
    if (Instructions.is(maker, Opcodes.ANEWARRAY)) {
      return Instructions.is(maker.getPrevious(), Opcodes.ICONST_0);
    }
    Matcher collection = FLAT_COLLECTION.matcher(String.valueOf(field.signature));
    if (!(maker instanceof MethodInsnNode call)
        || !call.owner.matches("java/util/(List|Set|Map|Collections)")
        || !UNMODIFIABLE.contains(call.name)
        || !collection.matches()) {
      return false;
    }
    return Stream.of(Type.getArgumentTypes("(" + collection.group(1) + ")V"))
        .allMatch(types::contains);
  }

  private boolean hasConstantsThatChange(ClassFile file) {
    return file.isEnum()
        && classPath.withBodies(file).stream()
            .flatMap(each -> each.outline().fields.stream())
            .anyMatch(field -> (field.access & Opcodes.ACC_STATIC) == 0 && !isFixed(field));
  }
}
