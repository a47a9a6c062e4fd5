package eu.iv4xr.rl.runtime.isolation;

import java.net.URL;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** What a class declares, without its methods: small enough to keep for every class of a system. */
final class ClassFile {
  static final String INITIALISER = "<clinit>";

  private static final int VERSION_OFFSET = 6;

  private final String name;
  private final URL url;
  private final ClassNode outline = new ClassNode();
  private final boolean hasInitialiser;
  private final boolean hasInstanceCode;
  private final boolean readable;

  /**
   * @param url null for a class that was generated at run time
   */
  ClassFile(String name, URL url, byte[] bytes) {
    this.name = name;
    this.url = url;
    readable = readOutline(bytes);
    boolean initialiser = false;
    boolean instanceCode = false;
    for (MethodNode method : outline.methods) {
      initialiser |= method.name.equals(INITIALISER);
      instanceCode |= (method.access & (Opcodes.ACC_STATIC | Opcodes.ACC_ABSTRACT)) == 0;
    }
    hasInitialiser = initialiser;
    hasInstanceCode = instanceCode;
    outline.methods = List.of();
    outline.innerClasses = List.of();
    if (outline.superName == null) {
      outline.superName = "java/lang/Object";
    }
  }

  private boolean readOutline(byte[] bytes) {
    try {
      read(bytes, outline, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
      return true;
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return false;
    }
  }

  /**
   * Also reads a file from a Java release that ASM has not heard of. If that release has added to
   * the format, this throws.
   */
  static ClassNode read(byte[] bytes, ClassNode node, int flags) {
    byte[] known = bytes.clone();
    int major = (bytes[VERSION_OFFSET] & 0xff) << 8 | (bytes[VERSION_OFFSET + 1] & 0xff);
    known[VERSION_OFFSET] = 0;
    known[VERSION_OFFSET + 1] = (byte) Math.min(major, Opcodes.V17);
    new ClassReader(known).accept(node, flags);
    node.version = (node.version & ~0xffff) | major;
    return node;
  }

  String name() {
    return name;
  }

  URL url() {
    return url;
  }

  ClassNode outline() {
    return outline;
  }

  boolean isReadable() {
    return readable;
  }

  boolean hasInitialiser() {
    return hasInitialiser;
  }

  /** An interface without default methods is not: JLS 12.4.1. */
  boolean isInitialisedWithSubtypes() {
    return hasInstanceCode || !is(Opcodes.ACC_INTERFACE);
  }

  boolean isEnum() {
    return outline.superName.equals("java/lang/Enum");
  }

  boolean is(int accessFlags) {
    return (outline.access & accessFlags) != 0;
  }

  FieldNode field(String fieldName, String descriptor) {
    for (FieldNode field : outline.fields) {
      if (field.name.equals(fieldName) && field.desc.equals(descriptor)) {
        return field;
      }
    }
    return null;
  }

  /** The name as Java programmers write it. */
  @Override
  public String toString() {
    return name.replace('/', '.');
  }
}
