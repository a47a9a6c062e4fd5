package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.reflect.Reflection;
import eu.iv4xr.rl.environment.transform.EnvironmentWrapper;
import java.nio.ByteBuffer;

/**
 * The end of a transition's frame, where action masks cross with one copy. With no flags there are
 * no such columns, and any mask goes with the rest of the info.
 *
 * <pre>
 * | observation columns | masked: bool[n] | masks: int8[n][flags] |
 * </pre>
 */
final class MaskColumns {
  private static final int MOST_BYTES = 64 << 20;

  final int flags;
  final int maskedOffset;
  private final Layout<boolean[]> masks;

  MaskColumns(EnvironmentRunner<?, ?> first, int size, int start) {
    long wanted = mayMask(first.environment()) ? first.maskLength() : 0;
    flags = wanted * size > MOST_BYTES ? 0 : (int) wanted;
    maskedOffset = start;
    masks = flags == 0 ? null : new Layout<>(RLSpace.multiBinary(flags), size, (long) start + size);
  }

  private static boolean mayMask(RLEnvironment<?, ?> environment) {
    Class<?> base =
        environment instanceof EnvironmentWrapper ? EnvironmentWrapper.class : RLEnvironment.class;
    return Reflection.overrides(environment.getClass(), base, "actionMask")
        || environment.wrapped().filter(MaskColumns::mayMask).isPresent();
  }

  /** The offset after the last column. */
  int end() {
    return flags == 0 ? maskedOffset : (int) masks.end();
  }

  /**
   * @param mask null if this transition has none for the row
   */
  void write(boolean[] mask, ByteBuffer frame, int row) {
    frame.put(maskedOffset + row, (byte) (mask == null ? 0 : 1));
    if (mask != null) {
      masks.write(mask, frame, row, null);
    }
  }
}
