package eu.iv4xr.rl.runtime.isolation;

import java.util.Set;
import org.objectweb.asm.tree.MethodInsnNode;

/** What some methods of the JDK and of this library do with their arguments. */
final class KnownCalls {
  private static final String SPACES = "eu/iv4xr/rl/environment/generic/";

  private static final Set<String> FACTORIES =
      words(
          """
          List.of Set.of Map.of Map.ofEntries Map.entry Optional.of Optional.empty \
          Collections.emptyList Collections.emptySet Collections.emptyMap Collections.singleton \
          Collections.singletonList Collections.singletonMap Objects.requireNonNull \
          List.copyOf Set.copyOf Map.copyOf Comparator.comparing Comparator.comparingInt \
          Comparator.comparingLong Comparator.comparingDouble Comparator.naturalOrder \
          Comparator.reverseOrder Comparator.reversed Comparator.thenComparing""");

  private static final Set<String> UNMODIFIABLE =
      words(
          """
          List.of Set.of Map.of Map.ofEntries List.copyOf Set.copyOf Map.copyOf \
          stream/Stream.toList Collections.unmodifiableList Collections.unmodifiableSet \
          Collections.unmodifiableMap Collections.unmodifiableCollection""");

  private static final Set<String> COLLECTIONS =
      words("Collection List ArrayList Set HashSet EnumSet Map HashMap TreeMap EnumMap");

  private static final Set<String> LOOK_UPS =
      words("get getOrDefault contains containsKey indexOf size isEmpty iterator");

  private static final Set<String> ARRAY_READS =
      words("copyOf copyOfRange equals hashCode toString binarySearch stream");

  private KnownCalls() {}

  /** Whether the result is immutable if the operands, or the elements of a varargs one, are. */
  static boolean keepsImmutable(MethodInsnNode call) {
    return FACTORIES.contains(inJavaUtil(call)) || makesSpace(call);
  }

  /** Whether the result is a collection that cannot be changed, whatever its elements are. */
  static boolean isUnmodifiable(MethodInsnNode call) {
    return UNMODIFIABLE.contains(inJavaUtil(call));
  }

  /** Whether the JDK's own collections answer this call without changing what they hold. */
  static boolean looksUp(MethodInsnNode call) {
    return LOOK_UPS.contains(call.name)
        && COLLECTIONS.contains(call.owner.replace("java/util/", ""));
  }

  /** Whether the call only reads the elements of an array that is this operand. */
  static boolean readsArray(MethodInsnNode call, int operand) {
    return (call.owner.startsWith("[") && call.name.equals("clone"))
        || (call.owner.equals("java/lang/System") && call.name.equals("arraycopy") && operand == 0)
        || (call.owner.equals("java/util/Arrays") && ARRAY_READS.contains(call.name))
        || (call.owner.equals("java/lang/String") && !call.name.startsWith("get"))
        || makesSpace(call);
  }

  private static boolean makesSpace(MethodInsnNode call) {
    return call.owner.startsWith(SPACES)
        && call.owner.endsWith("Space")
        && call.desc.contains(")L" + SPACES)
        && (call.desc.endsWith("Space;") || call.desc.endsWith("/Field;"));
  }

  private static String inJavaUtil(MethodInsnNode call) {
    return call.owner.replace("java/util/", "") + "." + call.name;
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }
}
