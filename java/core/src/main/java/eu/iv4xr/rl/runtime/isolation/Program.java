package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.runtime.isolation.ClassFile.Member;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The classes that an environment can reach, indexed for questions about all of its code. */
final class Program {
  private final ClassPath classPath;
  private final Set<ClassFile> files = new LinkedHashSet<>();
  private final Map<String, Set<ClassFile>> byMentionedMember = new HashMap<>();
  private final Map<String, Set<ClassFile>> bySupertype = new HashMap<>();
  private final Set<ClassFile> lambdaTypes = new HashSet<>();

  Program(ClassPath classPath) {
    this.classPath = classPath;
  }

  void add(ClassFile file) {
    files.add(file);
    for (Member member : file.mentionedMembers()) {
      index(byMentionedMember, member.name() + member.descriptor(), file);
    }
    for (ClassFile supertype : classPath.lineage(file.name())) {
      index(bySupertype, supertype.name(), file);
    }
    for (String type : file.lambdaTypes()) {
      lambdaTypes.addAll(classPath.lineage(type));
    }
  }

  ClassPath classPath() {
    return classPath;
  }

  boolean contains(ClassFile file) {
    return files.contains(file);
  }

  Set<ClassFile> files() {
    return files;
  }

  /** The classes that mention a member of this name and type, whichever class declares it. */
  Set<ClassFile> mentioning(String member, String descriptor) {
    return byMentionedMember.getOrDefault(member + descriptor, Set.of());
  }

  /** A class and all that extend or implement it. */
  Set<ClassFile> subtypes(ClassFile file) {
    return bySupertype.getOrDefault(file.name(), Set.of());
  }

  boolean hasLambdasOf(ClassFile type) {
    return lambdaTypes.contains(type);
  }

  private static void index(Map<String, Set<ClassFile>> index, String key, ClassFile file) {
    if (!index.containsKey(key)) {
      index.put(key, new LinkedHashSet<>());
    }
    index.get(key).add(file);
  }
}
