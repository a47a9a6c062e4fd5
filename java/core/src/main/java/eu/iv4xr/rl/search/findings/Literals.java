package eu.iv4xr.rl.search.findings;

import eu.iv4xr.rl.environment.generic.Choice;
import eu.iv4xr.rl.environment.generic.Graph;
import eu.iv4xr.rl.environment.reflect.RecordType;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Values as Java source, for a test in an environment's package. Text always stays text. */
final class Literals {
  /** Thrown for a value that the test could not write. */
  private static final class Unwritable extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Class<?> environment;

  /** The canonical name of each class that goes by its simple one. */
  private final Map<String, String> names = new HashMap<>();

  private final Set<String> imports = new TreeSet<>();
  private boolean metOwnType;

  Literals(Class<?> environment) {
    this.environment = environment;
    for (String taken :
        "Replay Test DisplayName Timeout Object String Float Double".split(" ", -1)) {
      names.put(taken, "");
    }
    names.put(environment.getNestHost().getSimpleName(), "");
  }

  Set<String> imports() {
    return imports;
  }

  /** Null unless the value holds the system's enums or records, and the test can name them all. */
  String typed(Object value) {
    metOwnType = false;
    try {
      String source = of(value);
      return metOwnType ? source : null;
    } catch (Unwritable e) {
      return null;
    }
  }

  String of(Object value) {
    if (value == null || value instanceof Boolean || value instanceof Integer) {
      return String.valueOf(value);
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof String text) {
      return string(text);
    } else if (value instanceof Character character) {
      return "(char) " + (int) character;
    } else if (value instanceof Enum<?> constant) {
      return name(constant.getDeclaringClass()) + "." + escaped(constant.name());
    } else if (value instanceof Record) {
      RecordType type = RecordType.of(value.getClass());
      String generic = value.getClass().getTypeParameters().length > 0 ? "<>" : "";
      String parts = all(type.components().size(), i -> type.get(value, i));
      return "new " + name(value.getClass()) + generic + "(" + parts + ")";
    } else if (value instanceof List<?> items) {
      return "java.util.List.of(" + all(items.size(), items::get) + ")";
    } else if (value instanceof Map<?, ?> map) {
      List<Object> flat = new ArrayList<>();
      map.forEach((key, item) -> Collections.addAll(flat, key, item));
      return "Replay.map(" + all(flat.size(), flat::get) + ")";
    } else if (value.getClass().isArray()) {
      String items = all(Array.getLength(value), i -> Array.get(value, i));
      return "new " + name(value.getClass()) + " {" + items + "}";
    }
    throw new Unwritable();
  }

  /** A config value, in which a list may hold null. */
  String setting(Object value) {
    if (value instanceof Map<?, ?> map) {
      StringJoiner entries = new StringJoiner(", ", "Replay.map(", ")");
      map.forEach((key, item) -> entries.add(string(key.toString())).add(setting(item)));
      return entries.toString();
    } else if (value instanceof List<?> items) {
      return items.stream()
          .map(this::setting)
          .collect(Collectors.joining(", ", "java.util.Arrays.asList(new Object[] {", "})"));
    }
    return value instanceof Enum<?> constant ? string(constant.name()) : of(value);
  }

  private String all(int count, IntFunction<Object> item) {
    return IntStream.range(0, count).mapToObj(item).map(this::of).collect(Collectors.joining(", "));
  }

  private static String number(Number number) {
    if (number instanceof Float || number instanceof Double) {
      double real = number.doubleValue();
      String box = number.getClass().getSimpleName();
      if (Double.isFinite(real)) {
        return number + (number instanceof Float ? "f" : "");
      }
      return box
          + (Double.isNaN(real) ? ".NaN" : real > 0 ? ".POSITIVE_INFINITY" : ".NEGATIVE_INFINITY");
    } else if (number instanceof Long) {
      return number + "L";
    } else if (number instanceof Byte || number instanceof Short) {
      return (number instanceof Byte ? "(byte) " : "(short) ") + number;
    } else if (number instanceof BigInteger || number instanceof BigDecimal) {
      return "new " + number.getClass().getName() + "(\"" + number + "\")";
    }
    throw new Unwritable();
  }

  private String name(Class<?> type) {
    if (type.isArray()) {
      return name(type.getComponentType()) + "[]";
    } else if (type.isPrimitive() || type.getPackageName().equals("java.lang")) {
      return type.getSimpleName();
    }
    String canonical = type.getCanonicalName();
    boolean neighbour = type.getPackageName().equals(environment.getPackageName());
    for (Class<?> c = type; c != null; c = c.getEnclosingClass()) {
      int modifiers = c.getModifiers();
      if (canonical == null
          || (neighbour ? Modifier.isPrivate(modifiers) : !Modifier.isPublic(modifiers))) {
        throw new Unwritable();
      }
    }
    metOwnType |= type != Choice.class && type != Graph.class;
    // Nothing can be imported from the unnamed package.
    if (type.getPackageName().isEmpty()
        || !names.computeIfAbsent(type.getSimpleName(), simple -> canonical).equals(canonical)) {
      return escaped(canonical);
    } else if (!neighbour || type.isMemberClass()) {
      imports.add(escaped(canonical));
    }
    return escaped(type.getSimpleName());
  }

  static String string(String text) {
    return '"' + escaped(text) + '"';
  }

  /** One line of ASCII, for a string or a line comment: Java reads Unicode escapes even there. */
  static String escaped(String text) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int special = "\\\"\n\r\t".indexOf(c);
      if (special >= 0) {
        line.append('\\').append("\\\"nrt".charAt(special));
      } else if (c >= ' ' && c <= '~') {
        line.append(c);
      } else {
        line.append("\\u").append(HexFormat.of().toHexDigits(c));
      }
    }
    return line.toString();
  }
}
