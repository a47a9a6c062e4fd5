package eu.iv4xr.rl.connector.encoding;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;

/** Builds msgpack in memory. Reusable, by one thread at a time. */
@SuppressWarnings("ByteBufferBackingArray") // Of whole heap buffers, just allocated.
public final class Output {
  static final byte ARRAY = 1;
  static final byte BIG_INTEGER = 2;
  static final int MAX_BIG_INTEGER_BYTES = 1024;

  static {
    avoidUnsafe();
  }

  private static final ThreadLocal<Output> SCRATCH = ThreadLocal.withInitial(Output::new);

  private final MessageBufferPacker packer =
      new MessagePack.PackerConfig().withBufferSize(1024).newBufferPacker();

  /** Without this, msgpack uses {@code Unsafe}, and Java 24 and later print a warning. */
  static void avoidUnsafe() {
    System.setProperty("msgpack.universal-buffer", "true");
  }

  private interface Write {
    void run() throws IOException;
  }

  private Output write(Write write) {
    try {
      write.run();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Output nil() {
    return write(packer::packNil);
  }

  Output bool(boolean value) {
    return write(() -> packer.packBoolean(value));
  }

  public Output integer(long value) {
    return write(() -> packer.packLong(value));
  }

  Output integer(BigInteger value) {
    return value.bitLength() < Long.SIZE
        ? integer(value.longValue())
        : extension(BIG_INTEGER, value.toByteArray());
  }

  Output real(double value) {
    return write(() -> packer.packDouble(value));
  }

  public Output string(String value) {
    byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
    return write(() -> packer.packRawStringHeader(bytes.length).writePayload(bytes));
  }

  Output binary(byte[] bytes) {
    return write(() -> packer.packBinaryHeader(bytes.length).writePayload(bytes));
  }

  /** A bin of int32 values. */
  public Output ints(int[] ints) {
    ByteBuffer bytes = Elements.allocate(Integer.BYTES * (long) ints.length);
    bytes.asIntBuffer().put(ints);
    return binary(bytes.array());
  }

  Output extension(byte type, byte[] bytes) {
    return write(() -> packer.packExtensionTypeHeader(type, bytes.length).writePayload(bytes));
  }

  public Output arrayHeader(int size) {
    return write(() -> packer.packArrayHeader(size));
  }

  Output mapHeader(int size) {
    return write(() -> packer.packMapHeader(size));
  }

  /** Values that are msgpack already. */
  public Output packed(byte[] values) {
    return write(() -> packer.writePayload(values));
  }

  /** Any value that info may hold. */
  public Output value(Object value) {
    return detached(PlainValues.detach(value, 0));
  }

  /** A value that {@link PlainValues#detach} gave, or a list of such. */
  public Output detached(Object value) {
    PlainValues.write(this, value);
    return this;
  }

  /** This thread's own output, emptied. It is valid until the thread asks again. */
  public static Output scratch() {
    Output out = SCRATCH.get();
    out.packer.clear();
    return out;
  }

  public byte[] toBytes() {
    return packer.toByteArray();
  }
}
