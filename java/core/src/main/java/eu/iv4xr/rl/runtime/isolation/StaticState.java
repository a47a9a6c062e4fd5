package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.runtime.isolation.Code.Access;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldNode;

/**
 * Judges a class's static fields. A field is harmless if only its class's initialiser assigns it,
 * and its value either cannot change or is only ever read.
 *
 * <p>What that initialiser does to the value is not examined. An alias that outlives it hangs from
 * some other static field, which is judged in its own right, in a class that this one uses.
 */
final class StaticState {
  /** How the names start of the tables that compilers and coverage tools add. */
  private static final List<String> GENERATED =
      List.of("$VALUES", "ENUM$VALUES", "$SwitchMap$", "$SWITCH_TABLE$", "$jacocoData");

  private final Program program;
  private final String environment;
  private final ImmutableTypes types;
  private Code code;
  private Constants constants;
  private Readers readers;
  private DeadCode deadCode;

  StaticState(Program program, String environment) {
    this.environment = environment;
    this.program = program;
    types = new ImmutableTypes(program.classPath());
  }

  /** Names the first static field of a class that can change, and says how; else null. */
  String whyChanging(ClassFile file) {
    for (FieldNode field : file.outline().fields) {
      if ((field.access & Opcodes.ACC_STATIC) != 0 && !isPlainlyHarmless(file, field)) {
        String how;
        try {
          how = howItChanges(file, field);
        } catch (ValueFlow.Untraceable e) {
          how = "is used by code that is too intricate to analyse";
        }
        if (how != null) {
          return "the static field " + file + "." + field.name + " " + how;
        }
      }
    }
    return null;
  }

  private boolean isPlainlyHarmless(ClassFile file, FieldNode field) {
    for (String start : GENERATED) {
      if ((field.access & Opcodes.ACC_SYNTHETIC) != 0 && field.name.startsWith(start)) {
        return true;
      }
    }
    if ((field.access & Opcodes.ACC_ENUM) != 0) {
      return types.hasOnlyImmutableInstances(file);
    }
    return (field.access & Opcodes.ACC_FINAL) != 0 && types.contains(Type.getType(field.desc));
  }

  private String howItChanges(ClassFile file, FieldNode field) {
    // Most environments never get here, and start sooner for not loading these classes.
    if (code == null) {
      code = new Code(program);
      constants = new Constants(program.classPath(), code, types);
      readers = new Readers(code, types);
      deadCode = new DeadCode(program, code, environment);
    }
    if ((field.access & Opcodes.ACC_FINAL) == 0 && HiddenCode.hasNativeMethods(file)) {
      return "may be assigned by native code";
    }
    List<Access> accesses = code.accesses(file, field);
    accesses.removeIf(access -> access.body().initialises(file));
    for (Access access : accesses) {
      if (access.writes() && !deadCode.contains(access.body())) {
        return "is assigned in " + access.body();
      }
    }
    if (constants.holdsConstant(file, field)) {
      return null;
    }
    // Enum.valueOf and its like hand these out with no instruction that names the field.
    if ((field.access & Opcodes.ACC_ENUM) != 0) {
      return "is an enum constant with a field that can change";
    }
    for (Access access : accesses) {
      if (!access.writes() && !readers.onlyRead(access) && !deadCode.contains(access.body())) {
        return "holds an object that " + access.body() + " changes or passes on";
      }
    }
    return null;
  }
}
