package eu.iv4xr.rl.connector;

import eu.iv4xr.rl.connector.encoding.Refusal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Joins the requests that are too large for one frame, from their {@code PART} messages. */
final class PartialRequests {
  /** What has come of one request. */
  private static final class Parts {
    final int number;
    final List<byte[]> messages = new ArrayList<>();
    long bytes;
    String refusal;

    Parts(int number) {
      this.number = number;
    }
  }

  /** By connection, the oldest first. */
  private final Map<String, Parts> arriving = new LinkedHashMap<>();

  private final long budget = Runtime.getRuntime().maxMemory() / 4;
  private final int maxRequestBytes;
  private long held;

  PartialRequests(int maxRequestBytes) {
    this.maxRequestBytes = maxRequestBytes;
  }

  /**
   * The whole message that this one ends, which is mostly itself; empty if more is to come.
   *
   * @throws Refusal if the request that it ends was too large to keep
   */
  Optional<byte[]> add(String connection, byte[] message) {
    if (message.length < Header.BYTES) {
      forget(connection);
      return Optional.of(message);
    }
    ByteBuffer header = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
    int number = header.getInt(Header.NUMBER);
    boolean more =
        header.getInt(Header.VERSION) == Header.PROTOCOL_VERSION
            && Kind.of(header.getInt(Header.CODE)) == Kind.PART;
    Parts parts = arriving.get(connection);
    if (parts == null || parts.number != number) {
      // A client that was interrupted never sends the rest of its earlier request.
      forget(connection);
      if (!more && message.length <= maxRequestBytes) {
        return Optional.of(message);
      }
      parts = new Parts(number);
      arriving.put(connection, parts);
    }
    keep(parts, message);
    if (more) {
      return Optional.empty();
    }
    try {
      return Optional.of(join(parts, message));
    } finally {
      forget(connection);
    }
  }

  private void keep(Parts parts, byte[] message) {
    if (parts.refusal != null) {
      return;
    }
    parts.messages.add(message);
    parts.bytes += message.length - Header.BYTES;
    held += Header.MAX_FRAME_BYTES;
    if (Header.BYTES + parts.bytes > maxRequestBytes) {
      refuse(
          parts,
          "the server allows at most %d bytes in one request; its option --max-message-bytes raises that"
              .formatted(maxRequestBytes));
    }
    // The oldest go first, so that a client which has stalled starves nobody.
    for (Iterator<Parts> each = arriving.values().iterator(); held > budget; ) {
      refuse(each.next(), "the server has no memory for this request; Java's -Xmx gives it more");
    }
  }

  private static byte[] join(Parts parts, byte[] last) {
    if (parts.refusal != null) {
      throw new Refusal(parts.refusal);
    }
    ByteBuffer whole = ByteBuffer.allocate(Header.BYTES + (int) parts.bytes);
    whole.put(last, 0, Header.BYTES);
    for (byte[] message : parts.messages) {
      whole.put(message, Header.BYTES, message.length - Header.BYTES);
    }
    return whole.array();
  }

  private void refuse(Parts parts, String why) {
    release(parts);
    if (parts.refusal == null) {
      parts.refusal = why;
    }
  }

  private void forget(String connection) {
    Parts parts = arriving.remove(connection);
    if (parts != null) {
      release(parts);
    }
  }

  /** Each message counts as a full frame, so that tiny ones cannot outgrow the budget. */
  private void release(Parts parts) {
    held -= (long) parts.messages.size() * Header.MAX_FRAME_BYTES;
    parts.messages.clear();
  }
}
