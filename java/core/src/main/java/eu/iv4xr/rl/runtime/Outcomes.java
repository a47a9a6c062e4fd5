package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.encoding.InfoColumns;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.PlainValues;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32C;

/**
 * What each instance's latest reset or step gave, until it is reported. Instances write their own
 * rows from any thread; the session's thread reads a row once its instance has finished.
 *
 * <pre>
 * | header | rewards: float64[n] | terminated: bool[n] | truncated: bool[n] | observation columns |
 * </pre>
 *
 * The {@link MaskColumns} follow.
 */
final class Outcomes {
  static final int MOST_BYTES = 1 << 30;

  final MaskColumns masks;
  private final boolean batched;
  private final int packedParts;
  private final int terminatedOffset;
  private final int truncatedOffset;

  /** The runners' phases again, where checking a batch need not touch each instance's memory. */
  private final EnvironmentRunner.Phase[] phases;

  private final byte[][] packed;
  private final byte[][] endings;
  private final Map<String, ?>[] infos;
  private final Throwable[] failures;
  private ByteBuffer frame;

  /**
   * False until some instance has had info, an ending or a failure; no reply needs a search then.
   */
  private boolean anyExtras;

  @SuppressWarnings("unchecked")
  Outcomes(int size, boolean batched, int packedParts, MaskColumns masks) {
    this.masks = masks;
    this.batched = batched;
    this.packedParts = packedParts;
    terminatedOffset = Header.BYTES + Double.BYTES * size;
    truncatedOffset = terminatedOffset + size;
    phases = new EnvironmentRunner.Phase[size];
    Arrays.fill(phases, EnvironmentRunner.Phase.NEW);
    packed = new byte[size][];
    endings = new byte[size][];
    infos = (Map<String, ?>[]) new Map<?, ?>[size];
    failures = new Throwable[size];
  }

  static long observationsOffset(int size) {
    return Header.BYTES + (Double.BYTES + 2L) * size;
  }

  void writeTo(ByteBuffer replyFrame) {
    if (frame == null) {
      frame = replyFrame;
    }
  }

  ByteBuffer frame() {
    return frame;
  }

  void setSignals(int row, double reward, boolean terminated, boolean truncated) {
    frame.putDouble(Header.BYTES + Double.BYTES * row, reward);
    frame.put(terminatedOffset + row, (byte) (terminated ? 1 : 0));
    frame.put(truncatedOffset + row, (byte) (truncated ? 1 : 0));
  }

  EnvironmentRunner.Phase phase(int row) {
    return phases[row];
  }

  void setPhase(int row, EnvironmentRunner.Phase phase) {
    if (phases[row] != phase) {
      phases[row] = phase;
    }
  }

  void setPacked(int row, byte[] values) {
    packed[row] = values;
  }

  void setInfo(int row, Map<String, ?> info) {
    if (!info.isEmpty()) {
      infos[row] = detach(info);
      noteExtras();
    }
  }

  Map<String, ?> info(int row) {
    return infos[row] == null ? Map.of() : infos[row];
  }

  void setEnding(int row, byte[] observation, Map<String, ?> info) {
    endings[row] = Output.scratch().packed(observation).detached(detach(info)).toBytes();
    noteExtras();
  }

  void setFailure(int row, Throwable error) {
    failures[row] = error;
    phases[row] = EnvironmentRunner.Phase.FAILED;
    noteExtras();
  }

  boolean hasFailed(int row) {
    return failures[row] != null;
  }

  private void noteExtras() {
    // Written once, so that threads do not fight over the cache line.
    if (!anyExtras) {
      anyExtras = true;
    }
  }

  /** A checksum of the rewards, flags and observations that were last written. */
  long digest() {
    CRC32C digest = new CRC32C();
    digest.update(frame.slice(Header.BYTES, masks.maskedOffset - Header.BYTES));
    Arrays.stream(packed).filter(Objects::nonNull).forEach(digest::update);
    return digest.getValue();
  }

  /**
   * The tail of the reply that reports some rows.
   *
   * @param named whether the client needs to be told which rows these are
   * @throws InstanceFailure if any of the rows failed
   */
  byte[] tail(int[] rows, boolean named) {
    if (!anyExtras && packedParts == 0 && !named) {
      return Header.NO_TAIL;
    }
    try {
      requireNoFailure(rows);
      return write(rows, named);
    } finally {
      discard(rows);
    }
  }

  /** Forgets everything of these rows but their observations. */
  void discard(int[] rows) {
    for (int row : rows) {
      infos[row] = null;
      endings[row] = null;
      failures[row] = null;
    }
  }

  private static Map<String, ?> detach(Map<String, ?> info) {
    try {
      return PlainValues.detach(info);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("info cannot be sent: " + e.getMessage());
    }
  }

  private void requireNoFailure(int[] rows) {
    for (int row : rows) {
      if (failures[row] != null) {
        throw new InstanceFailure(
            Arrays.stream(rows).filter(r -> failures[r] != null).boxed().toList(), failures[row]);
      }
    }
  }

  private byte[] write(int[] rows, boolean named) {
    Output out = Output.scratch().arrayHeader(4);
    if (named) {
      out.ints(rows);
    } else {
      out.nil();
    }
    out.arrayHeader(rows.length * packedParts);
    for (int i = 0; packedParts > 0 && i < rows.length; i++) {
      out.packed(packed[rows[i]]);
    }
    if (!batched) {
      return out.detached(info(0)).arrayHeader(0).toBytes();
    }
    InfoColumns columns = new InfoColumns(rows.length);
    int ended = 0;
    for (int i = 0; i < rows.length; i++) {
      if (infos[rows[i]] != null) {
        columns.add(i, infos[rows[i]]);
      }
      ended += endings[rows[i]] == null ? 0 : 1;
    }
    columns.writeTo(out);
    out.arrayHeader(ended);
    for (int i = 0; ended > 0 && i < rows.length; i++) {
      if (endings[rows[i]] != null) {
        out.arrayHeader(3).integer(i).packed(endings[rows[i]]);
      }
    }
    return out.toBytes();
  }
}
