package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.generic.SafeToShare;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;

/** The classes that the user has declared safe to share, by pattern or with {@link SafeToShare}. */
final class Declarations {
  private static final String ANNOTATION = Type.getDescriptor(SafeToShare.class);

  private final ClassPath classPath;
  private final List<String> names = new ArrayList<>();
  private final List<String> prefixes = new ArrayList<>();
  private volatile boolean coveredAny;

  Declarations(ClassPath classPath, String environment, List<String> patterns) {
    this.classPath = classPath;
    for (String pattern : patterns) {
      add(pattern);
    }
    for (ClassFile file : classPath.lineage(environment)) {
      AnnotationNode annotation = annotationOf(file);
      if (annotation != null) {
        for (Object pattern : patternsOf(annotation)) {
          add((String) pattern);
        }
      }
    }
  }

  /** Whether any class that has been asked about is declared. */
  boolean haveCoveredAny() {
    return coveredAny;
  }

  boolean cover(String name) {
    boolean covered = matches(name);
    if (covered) {
      coveredAny = true;
    }
    return covered;
  }

  private boolean matches(String name) {
    // A nested class may be written Outer.Inner or Outer$Inner.
    String dotted = name.replace('/', '.').replace('$', '.');
    for (String prefix : prefixes) {
      if (dotted.startsWith(prefix)) {
        return true;
      }
    }
    AnnotationNode annotation = annotationOf(classPath.find(name));
    if (names.contains(dotted) || (annotation != null && patternsOf(annotation).isEmpty())) {
      return true;
    }
    int nested = name.lastIndexOf('$');
    return nested > 0 && matches(name.substring(0, nested));
  }

  private void add(String pattern) {
    boolean isPrefix = pattern.endsWith(".*");
    String name = isPrefix ? pattern.substring(0, pattern.length() - 2) : pattern;
    for (String part : name.split("\\.", -1)) {
      if (part.isEmpty() || !part.codePoints().allMatch(Character::isJavaIdentifierPart)) {
        throw new IllegalArgumentException(
            "cannot share \""
                + pattern
                + "\": give a class name such as com.acme.Cache, or a prefix such as com.acme.*");
      }
    }
    if (isPrefix) {
      prefixes.add(name.replace('$', '.') + ".");
    } else {
      names.add(name.replace('$', '.'));
    }
  }

  private static AnnotationNode annotationOf(ClassFile file) {
    if (file != null && file.outline().visibleAnnotations != null) {
      for (AnnotationNode annotation : file.outline().visibleAnnotations) {
        if (annotation.desc.equals(ANNOTATION)) {
          return annotation;
        }
      }
    }
    return null;
  }

  private static List<?> patternsOf(AnnotationNode annotation) {
    return annotation.values == null ? List.of() : (List<?>) annotation.values.get(1);
  }
}
