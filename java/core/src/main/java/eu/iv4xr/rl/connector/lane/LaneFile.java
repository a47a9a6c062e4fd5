package eu.iv4xr.rl.connector.lane;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/**
 * The mapped file that both sides of a lane share. Each part has cache lines of its own.
 *
 * <pre>
 * 0       64              128                          192
 * | token | server asleep | client asleep, piece start | request frame | reply frame | tail |
 * </pre>
 *
 * Requests and replies take turns in the one tail. A longer tail crosses in pieces, so the file
 * never grows. The mapping goes in a garbage collection.
 */
final class LaneFile {
  static final int TOKEN_BYTES = 16;
  static final int SERVER_ASLEEP = 64;
  static final int CLIENT_ASLEEP = 128;
  static final int PIECE_START = 132;
  static final int REQUEST = 192;
  static final int PIECE_BYTES = 128 * 1024;
  private static final int LINE = 64;

  private static final VarHandle WORD =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  final ByteBuffer request;
  final ByteBuffer reply;
  final int replyOffset;
  private final ByteBuffer memory;
  private final int tailOffset;

  LaneFile(FileChannel channel, byte[] token, int requestBytes, int replyBytes) throws IOException {
    replyOffset = align(REQUEST + requestBytes, LINE);
    tailOffset = align(replyOffset + replyBytes, LINE);
    int size = tailOffset + PIECE_BYTES;
    // Writing reserves the pages. A full /dev/shm is then an error here, and not a SIGBUS later.
    byte[] zeros = new byte[PIECE_BYTES];
    for (int at = 0; at < size; ) {
      at += channel.write(ByteBuffer.wrap(zeros, 0, Math.min(zeros.length, size - at)));
    }
    memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, size).put(0, token);
    request = frame(REQUEST, requestBytes);
    reply = frame(replyOffset, replyBytes);
  }

  private ByteBuffer frame(int offset, int bytes) {
    return memory.slice(offset, bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static int align(int offset, int unit) {
    return (offset + unit - 1) / unit * unit;
  }

  /** Sequentially consistent, as is {@link #store}: the wake-up protocol relies on that. */
  int load(int offset) {
    return (int) WORD.getVolatile(memory, offset);
  }

  void store(int offset, int value) {
    WORD.setVolatile(memory, offset, value);
  }

  /** Reads the piece of a tail that begins at {@code start}. */
  void readPiece(byte[] tail, int start) {
    memory.get(tailOffset, tail, start, Math.min(PIECE_BYTES, tail.length - start));
  }

  void writePiece(byte[] tail, int start) {
    memory.put(tailOffset, tail, start, Math.min(PIECE_BYTES, tail.length - start));
  }
}
