package eu.iv4xr.rl.search.findings;

import eu.iv4xr.rl.environment.testing.Replay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes a finding as a JUnit 5 test, which needs only the system and iv4xrl's jar. */
public final class TestSource {
  /** Of one method's statements, which keeps its code under the JVM's 64 KiB. */
  private static final int MOST_CHARACTERS = 12_000;

  private static final int LONGEST_TITLE = 200;

  private final Class<?> environment;
  private final Map<String, ?> config;
  private final Duration hang;

  public TestSource(Class<?> environment, Map<String, ?> config, Duration hang) {
    this.environment = environment;
    this.config = config;
    this.hang = hang;
  }

  /** From the source root. */
  String path(int number) {
    String folders = environment.getPackageName().replace('.', '/');
    return (folders.isEmpty() ? "" : folders + "/") + className(number) + ".java";
  }

  private String className(int number) {
    return environment.getSimpleName() + "Finding" + number + "Test";
  }

  String of(Finding finding, int number) {
    String home = environment.getPackageName();
    boolean hangs = finding.fault().kind() == Fault.Kind.HANG;
    List<String> lines = new ArrayList<>();
    if (!home.isEmpty()) {
      lines.add("package " + Literals.escaped(home) + ";\n");
    }
    Set<String> imports = new TreeSet<>(finding.script().imports());
    imports.add(Replay.class.getName());
    for (String name : List.of("DisplayName", "Test", hangs ? "Timeout" : "Test")) {
      imports.add("org.junit.jupiter.api." + name);
    }
    imports.forEach(name -> lines.add("import " + name + ";"));
    lines.add("\n// Written by iv4xrl. It fails for as long as the fault is there.");
    if (finding.flaky()) {
      lines.add(
          "// Flaky: it failed in "
              + finding.reproduced()
              + " of "
              + finding.replays()
              + " replays.");
    }
    if (finding.fault().kind() == Fault.Kind.CRASH) {
      lines.add("// The fault ends the JVM, and the test run with it.");
    }
    String title = finding.fault().title();
    lines.add("class " + Literals.escaped(className(number)) + " {\n  @Test");
    lines.add(
        "  @DisplayName("
            + Literals.string(title.substring(0, Math.min(LONGEST_TITLE, title.length())))
            + ")");
    if (hangs) {
      // The test's time includes loading the system, which the search's limit does not.
      lines.add(
          "  @Timeout(value = "
              + (hang.toSeconds() + 5)
              + ", threadMode = Timeout.ThreadMode.SEPARATE_THREAD)");
    }
    lines.add("  void " + methodName(finding.fault()) + "() {");
    lines.add("    try (Replay replay = Replay.of(" + opening() + ")) {");
    lines.add("      replay.reset(" + finding.episode().seed() + "L);");
    List<List<String>> parts = parts(finding.script().statements());
    List<String> methods = new ArrayList<>();
    for (int i = 1; parts.size() > 1 && i <= parts.size(); i++) {
      lines.add("      part" + i + "(replay);");
      methods.add("\n  private static void part" + i + "(Replay replay) {");
      parts.get(i - 1).forEach(statement -> methods.add("    " + statement));
      methods.add("  }");
    }
    if (parts.size() == 1) {
      parts.get(0).forEach(statement -> lines.add("      " + statement));
    }
    lines.add("    }\n  }");
    lines.addAll(methods);
    return String.join("\n", lines) + "\n}\n";
  }

  private String opening() {
    String home = environment.getPackageName();
    String name = environment.getName().substring(home.isEmpty() ? 0 : home.length() + 1);
    String type = Literals.escaped(name.replace('$', '.')) + ".class";
    return config.isEmpty() ? type : type + ", " + new Literals(environment).setting(config);
  }

  private static String methodName(Fault fault) {
    return switch (fault.kind()) {
      case HANG -> "doesNotHang";
      case CRASH -> "doesNotCrash";
      case ASSERTION -> "passesItsAssertions";
      case INVARIANT -> "keeps" + camelCase(fault.name());
      case EXCEPTION, UNCAUGHT ->
          "throwsNo" + camelCase(fault.name().substring(fault.name().lastIndexOf('.') + 1));
    };
  }

  private static String camelCase(String text) {
    String words =
        Pattern.compile("[A-Za-z0-9]{1,40}")
            .matcher(text)
            .results()
            .limit(10)
            .map(word -> Character.toUpperCase(word.group().charAt(0)) + word.group().substring(1))
            .collect(Collectors.joining());
    return words.isEmpty() ? "Invariant" : words;
  }

  private static List<List<String>> parts(List<String> statements) {
    List<List<String>> parts = new ArrayList<>();
    List<String> part = new ArrayList<>();
    parts.add(part);
    int characters = 0;
    for (String statement : statements) {
      characters += statement.length();
      if (characters > MOST_CHARACTERS && !part.isEmpty()) {
        part = new ArrayList<>();
        parts.add(part);
        characters = statement.length();
      }
      part.add(statement);
    }
    return parts;
  }
}
