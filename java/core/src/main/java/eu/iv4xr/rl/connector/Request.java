package eu.iv4xr.rl.connector;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;

/**
 * A message from a client.
 *
 * @param frame its header and columns, valid until the reply is sent
 */
public record Request(Kind kind, ByteBuffer frame, byte[] tail) {
  /** Splits a ZeroMQ message; empty if it cannot be one of ours. */
  public static Optional<Request> parse(byte[] message) {
    if (message.length < Header.BYTES) {
      return Optional.empty();
    }
    ByteBuffer bytes = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
    // Only the number and the version keep their place in every version.
    boolean ours = bytes.getInt(Header.VERSION) == Header.PROTOCOL_VERSION;
    int tailLength = ours ? bytes.getInt(Header.TAIL_LENGTH) : 0;
    if (tailLength < 0 || tailLength > message.length - Header.BYTES) {
      return Optional.empty();
    }
    int tailStart = message.length - tailLength;
    return Optional.of(
        new Request(
            Kind.of(bytes.getInt(Header.CODE)),
            bytes.slice(0, tailStart).order(ByteOrder.LITTLE_ENDIAN),
            Arrays.copyOfRange(message, tailStart, message.length)));
  }

  int number() {
    return frame.getInt(Header.NUMBER);
  }

  public int version() {
    return frame.getInt(Header.VERSION);
  }
}
