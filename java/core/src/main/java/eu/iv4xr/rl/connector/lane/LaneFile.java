package eu.iv4xr.rl.connector.lane;

import java.io.EOFException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * The mapped file that both sides of a lane share. Each part has cache lines of its own.
 *
 * <pre>
 * 0       64              128                   192
 * | token | server asleep | client asleep, bank | request frame | reply frame | banks | tail ...
 * </pre>
 *
 * Requests and replies take turns in the one tail. A tail too long for the mapping is read and
 * written at the same place with ordinary file calls, so the mapping never moves.
 */
final class LaneFile {
  static final int TOKEN_BYTES = 16;
  static final int SERVER_ASLEEP = 64;
  static final int CLIENT_ASLEEP = 128;
  static final int BANK = 132;
  static final int REQUEST = 192;

  private static final int LINE = 64;

  /** A multiple of every page size, since the client maps each bank by itself. */
  private static final int BANK_UNIT = 64 * 1024;

  private static final long MOST_BANK_BYTES = 3L << 28;
  private static final int MAPPED_TAIL = 128 * 1024;
  private static final int IO_CHUNK = 1 << 20;
  private static final VarHandle WORD =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  final ByteBuffer request;
  final ByteBuffer reply;
  final List<ByteBuffer> banks = new ArrayList<>();
  final int replyOffset;

  private final FileChannel channel;
  private final ByteBuffer memory;
  private final int tailOffset;

  LaneFile(FileChannel channel, LaneWish wish, int requestBytes, int replyBytes)
      throws IOException {
    this.channel = channel;
    int stride = align(replyBytes, BANK_UNIT);
    if (wish.banks() < 0 || (long) wish.banks() * stride > MOST_BANK_BYTES) {
      throw new IOException(wish.banks() + " banks are not within " + MOST_BANK_BYTES + " bytes");
    }
    replyOffset = align(REQUEST + requestBytes, LINE);
    int framesEnd = replyOffset + replyBytes;
    int firstBank = align(framesEnd, wish.banks() == 0 ? LINE : BANK_UNIT);
    tailOffset = firstBank + wish.banks() * stride;
    // Writing reserves the pages. A full /dev/shm is then an error here, and not a SIGBUS later.
    // The client reserves a bank when it first needs it.
    byte[] zeros = new byte[MAPPED_TAIL];
    for (int at = 0; at < framesEnd; at += zeros.length) {
      write(zeros, at);
    }
    write(zeros, tailOffset);
    memory =
        channel
            .map(FileChannel.MapMode.READ_WRITE, 0, (long) tailOffset + MAPPED_TAIL)
            .put(0, wish.token());
    request = frame(REQUEST, requestBytes);
    reply = frame(replyOffset, replyBytes);
    for (int offset = firstBank; offset < tailOffset; offset += stride) {
      banks.add(frame(offset, replyBytes));
    }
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

  byte[] readTail(int length) throws IOException {
    byte[] tail = new byte[length];
    if (length <= MAPPED_TAIL) {
      memory.get(tailOffset, tail);
      return tail;
    }
    for (int done = 0; done < length; ) {
      int read = channel.read(chunk(tail, done), (long) tailOffset + done);
      if (read < 0) {
        throw new EOFException("the lane is shorter than its tail");
      }
      done += read;
    }
    return tail;
  }

  void writeTail(byte[] tail) throws IOException {
    if (tail.length <= MAPPED_TAIL) {
      memory.put(tailOffset, tail);
    } else {
      write(tail, tailOffset);
    }
  }

  private void write(byte[] bytes, long position) throws IOException {
    for (int done = 0; done < bytes.length; ) {
      done += channel.write(chunk(bytes, done), position + done);
    }
  }

  /** The JDK keeps a native buffer as large as a thread's largest call. */
  private static ByteBuffer chunk(byte[] bytes, int from) {
    return ByteBuffer.wrap(bytes, from, Math.min(IO_CHUNK, bytes.length - from));
  }

  /** The mapping itself goes in a garbage collection. */
  void close() throws IOException {
    channel.close();
  }
}
