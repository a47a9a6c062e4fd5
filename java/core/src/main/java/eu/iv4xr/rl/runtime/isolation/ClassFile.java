package eu.iv4xr.rl.runtime.isolation;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** What a class declares and what it mentions, read without decoding any of its instructions. */
final class ClassFile {
  /** A field or a method, as the code that uses it names it. */
  record Member(String owner, String name, String descriptor) {
    boolean isField() {
      return descriptor.charAt(0) != '(';
    }
  }

  // Tags of constant pool entries: JVM specification, section 4.4.
  private static final int UTF8 = 1;
  private static final int CLASS = 7;
  private static final int FIELD = 9;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;
  private static final int METHOD_HANDLE = 15;
  private static final int INVOKE_DYNAMIC = 18;

  private final String name;
  private final byte[] bytes;
  private final ClassNode outline = new ClassNode();
  private final Set<String> classes = new LinkedHashSet<>();
  private final List<Member> members = new ArrayList<>();
  private final List<String> lambdaTypes = new ArrayList<>();
  private final List<Member> handles = new ArrayList<>();
  private String whyUnreadable;

  ClassFile(String name, byte[] bytes) {
    this.name = name;
    this.bytes = bytes;
    try {
      ClassReader reader = new ClassReader(bytes);
      reader.accept(outline, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
      readConstantPool(reader);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      whyUnreadable = String.valueOf(e.getMessage());
    }
    if (outline.superName == null) {
      outline.superName = "java/lang/Object";
    }
  }

  String name() {
    return name;
  }

  byte[] bytes() {
    return bytes;
  }

  /** The declarations, with no code in the methods. */
  ClassNode outline() {
    return outline;
  }

  /** Every class named in code, signatures, annotations, the nest or the permitted subclasses. */
  Set<String> mentionedClasses() {
    return classes;
  }

  List<Member> mentionedMembers() {
    return members;
  }

  /** The members that it takes handles to, as a lambda or a method reference does. */
  List<Member> handles() {
    return handles;
  }

  /** The interfaces that this class's lambdas and method references implement. */
  List<String> lambdaTypes() {
    return lambdaTypes;
  }

  /** Null, unless the file is damaged or is newer than ASM. */
  String whyUnreadable() {
    return whyUnreadable;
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

  MethodNode method(String methodName, String descriptor) {
    for (MethodNode method : outline.methods) {
      if (method.name.equals(methodName) && method.desc.equals(descriptor)) {
        return method;
      }
    }
    return null;
  }

  /** The name as Java programmers write it. */
  @Override
  public String toString() {
    return name.replace('/', '.');
  }

  private void readConstantPool(ClassReader reader) {
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int i = 1; i < reader.getItemCount(); i++) {
      int at = reader.getItem(i);
      // The slot after a long or a double is unused, and has no offset.
      switch (at == 0 ? 0 : reader.readByte(at - 1)) {
        case UTF8 -> {
          int length = reader.readUnsignedShort(at);
          if (length > 2 && "L[(<".indexOf(bytes[at + 2]) >= 0) {
            addClassesOf(new String(bytes, at + 2, length, StandardCharsets.UTF_8));
          }
        }
        case CLASS -> {
          String mentioned = reader.readUTF8(at, buffer);
          if (!mentioned.startsWith("[")) {
            classes.add(mentioned);
          }
        }
        case FIELD, METHOD, INTERFACE_METHOD -> members.add(memberAt(reader, at, buffer));
        case METHOD_HANDLE ->
            handles.add(memberAt(reader, reader.getItem(reader.readUnsignedShort(at + 1)), buffer));
        case INVOKE_DYNAMIC -> {
          int nameAndType = reader.getItem(reader.readUnsignedShort(at + 2));
          Type made = Type.getReturnType(reader.readUTF8(nameAndType + 2, buffer));
          if (made.getSort() == Type.OBJECT) {
            lambdaTypes.add(made.getInternalName());
          }
        }
        default -> {}
      }
    }
  }

  private static Member memberAt(ClassReader reader, int at, char[] buffer) {
    int nameAndType = reader.getItem(reader.readUnsignedShort(at + 2));
    return new Member(
        reader.readClass(at, buffer),
        reader.readUTF8(nameAndType, buffer),
        reader.readUTF8(nameAndType + 2, buffer));
  }

  /** Text that only looks like a descriptor or a signature gives names that no class has. */
  private void addClassesOf(String descriptor) {
    int start = -1;
    for (int i = 0; i < descriptor.length(); i++) {
      char c = descriptor.charAt(i);
      if (start < 0 && c == 'L') {
        start = i + 1;
      } else if (start >= 0 && c != '/' && !Character.isJavaIdentifierPart(c) && c != '-') {
        if (c == ';' || c == '<') {
          classes.add(descriptor.substring(start, i));
        }
        start = -1;
      }
    }
  }
}
