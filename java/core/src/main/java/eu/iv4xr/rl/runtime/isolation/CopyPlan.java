package eu.iv4xr.rl.runtime.isolation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides which classes are copied. The invariant is that no shared class mentions a copied one:
 * shared code can then neither reach an instance's state nor break a loader constraint. Nests and
 * sealed hierarchies mention one another both ways, so each is copied or shared as a whole.
 */
final class CopyPlan {
  /** Undeclared classes to examine, after which all are copied unexamined. */
  static final int MAX_CLASSES = 3000;

  private final ClassPath classPath;
  private final Declarations declarations;
  private final String environment;
  private final Program program;
  private final Map<String, String> causes = new LinkedHashMap<>();

  /** Once set, the program is not all known, and every undeclared class is copied. */
  private String whyOpen;

  private int examined;

  CopyPlan(ClassPath classPath, Declarations declarations, String environment) {
    this.classPath = classPath;
    this.declarations = declarations;
    this.environment = environment;
    program = new Program(classPath);
    decideFrom(classPath.find(environment));
  }

  /** Whether the class of this binary name is copied. An answer never changes. */
  synchronized boolean copies(String className) {
    ClassFile file = classPath.find(className.replace('.', '/'));
    if (file != null && !program.contains(file)) {
      open(file + " was loaded by name");
      decideFrom(file);
    }
    return causes.containsKey(className);
  }

  synchronized Map<String, String> causes() {
    return Collections.unmodifiableMap(new LinkedHashMap<>(causes));
  }

  private void decideFrom(ClassFile root) {
    if (root == null) {
      return;
    }
    Batch batch = new Batch();
    batch.explore(root);
    StaticState state = new StaticState(program, environment);
    for (ClassFile file : batch.undeclared) {
      batch.copy(file, state.whyChanging(file));
    }
    batch.spread();
    if (whyOpen != null) {
      for (ClassFile file : batch.undeclared) {
        batch.copy(file, whyOpen + ", so any class may have static state in use");
      }
      batch.spread();
    }
  }

  private void open(String reason) {
    if (whyOpen == null) {
      whyOpen = reason;
    }
  }

  /** The classes that one root adds to the program. Earlier decisions stand. */
  private final class Batch {
    private final Set<ClassFile> files = new LinkedHashSet<>();
    private final List<ClassFile> undeclared = new ArrayList<>();
    private final Map<ClassFile, List<ClassFile>> users = new HashMap<>();
    private final Map<ClassFile, String> origins = new HashMap<>();
    private final Deque<ClassFile> toSpread = new ArrayDeque<>();

    void explore(ClassFile root) {
      Deque<ClassFile> queue = new ArrayDeque<>(List.of(root));
      files.add(root);
      while (!queue.isEmpty()) {
        ClassFile file = queue.remove();
        program.add(file);
        if (!declarations.cover(file.name()) && !examine(file)) {
          continue;
        }
        for (String name : file.mentionedClasses()) {
          ClassFile used = classPath.find(name);
          if (used == null) {
            continue;
          }
          if (!users.containsKey(used)) {
            users.put(used, new ArrayList<>());
          }
          users.get(used).add(file);
          if (!program.contains(used) && files.add(used)) {
            queue.add(used);
          } else if (causes.containsKey(used.toString())) {
            copy(file, "it uses " + used + ", which is copied");
          }
        }
      }
    }

    /** Takes in an undeclared class, and says whether to go on to those that it mentions. */
    private boolean examine(ClassFile file) {
      if (++examined > MAX_CLASSES) {
        open("the environment uses more than " + MAX_CLASSES + " classes");
        copy(file, "it is past the " + MAX_CLASSES + " classes that are examined");
        return false;
      }
      undeclared.add(file);
      open(HiddenCode.whyOpaque(file));
      return true;
    }

    /** Copies a class for a reason of its own, if there is one. */
    void copy(ClassFile file, String reason) {
      if (reason != null) {
        copy(file, "", reason);
      }
    }

    private void copy(ClassFile file, String link, String origin) {
      if (files.contains(file) && origins.putIfAbsent(file, origin) == null) {
        causes.put(file.toString(), link + origin + HiddenCode.nativeWarning(file));
        toSpread.add(file);
      }
    }

    void spread() {
      while (!toSpread.isEmpty()) {
        ClassFile copied = toSpread.remove();
        String origin = origins.get(copied);
        String link = copied + ", which is copied because ";
        for (ClassFile user : users.getOrDefault(copied, List.of())) {
          copy(user, "it uses " + link, origin);
        }
        for (ClassFile neighbour : PackageAccess.neededBy(copied, classPath)) {
          copy(neighbour, "it gives package access to " + link, origin);
        }
      }
    }
  }
}
