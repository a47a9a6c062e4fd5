package eu.iv4xr.rl.connector.encoding;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.msgpack.core.ExtensionTypeHeader;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessageUnpacker;

/**
 * Reads the msgpack tail of a request. Nothing is allocated on the sender's word: each count is
 * checked against the bytes left and a budget of values.
 */
public final class Input {
  static {
    Output.avoidUnsafe();
  }

  private final MessageUnpacker unpacker;
  private final int length;
  private final int maxNesting;
  private final int maxValues;
  private long values;

  public Input(byte[] bytes, int maxNesting, int maxValues) {
    this.unpacker = MessagePack.newDefaultUnpacker(bytes);
    this.length = bytes.length;
    this.maxNesting = maxNesting;
    this.maxValues = maxValues;
  }

  private interface Read<T> {
    T run() throws IOException;
  }

  private static <T> T read(Read<T> read) {
    try {
      return read.run();
    } catch (IOException | MessagePackException e) {
      throw malformed(e.toString());
    }
  }

  static Refusal malformed(String why) {
    return new Refusal("malformed request: " + why);
  }

  /** Consumes a nil if one is next. */
  public boolean nil() {
    return read(unpacker::tryUnpackNil);
  }

  public long integer() {
    return read(unpacker::unpackLong);
  }

  public int arrayHeader() {
    return spend(present(read(unpacker::unpackArrayHeader)));
  }

  public void arrayHeader(int expected) {
    int found = arrayHeader();
    if (found != expected) {
      throw malformed("an array has " + found + " items where " + expected + " belong");
    }
  }

  public String string() {
    return new String(payload(read(unpacker::unpackRawStringHeader)), StandardCharsets.UTF_8);
  }

  /** A bin, little-endian. */
  public ByteBuffer binary() {
    return ByteBuffer.wrap(payload(read(unpacker::unpackBinaryHeader)))
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** A bin of int32 values. */
  public int[] ints() {
    ByteBuffer bytes = binary();
    if (bytes.capacity() % Integer.BYTES != 0) {
      throw malformed(bytes.capacity() + " bytes are not a whole number of int32 values");
    }
    int[] ints = new int[bytes.capacity() / Integer.BYTES];
    bytes.asIntBuffer().get(ints);
    return ints;
  }

  /** Any plain value: null, a boolean, a number, text, bytes, or a list or map of those. */
  public Object value() {
    return value(0);
  }

  private Object value(int depth) {
    MessageFormat format = read(unpacker::getNextFormat);
    return switch (read(format::getValueType)) {
      case NIL -> {
        nil();
        yield null;
      }
      case BOOLEAN -> read(unpacker::unpackBoolean);
      case INTEGER -> narrow(read(unpacker::unpackBigInteger));
      case FLOAT -> read(unpacker::unpackDouble);
      case STRING -> string();
      case BINARY -> binary().array();
      case ARRAY -> list(deeper(depth));
      case MAP -> map(deeper(depth));
      case EXTENSION -> bigInteger();
    };
  }

  private int deeper(int depth) {
    if (depth == maxNesting) {
      throw new Refusal(
          "a value is nested deeper than the limit of " + maxNesting + " (max-nesting)");
    }
    return depth + 1;
  }

  private List<Object> list(int depth) {
    List<Object> list = new ArrayList<>();
    for (int left = arrayHeader(); left > 0; left--) {
      list.add(value(depth));
    }
    return Collections.unmodifiableList(list);
  }

  private Map<Object, Object> map(int depth) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int left = spend(present(read(unpacker::unpackMapHeader))); left > 0; left--) {
      Object key = value(depth);
      if (!(key instanceof String || key instanceof Long)) {
        throw new Refusal("a map's key must be text or an integer");
      }
      map.put(key, value(depth));
    }
    return Collections.unmodifiableMap(map);
  }

  private Number bigInteger() {
    ExtensionTypeHeader header = read(unpacker::unpackExtensionTypeHeader);
    int size = header.getLength();
    if (header.getType() != Output.BIG_INTEGER || size < 1 || size > Output.MAX_BIG_INTEGER_BYTES) {
      throw malformed("extension " + header.getType() + " of " + size + " bytes is not an integer");
    }
    return narrow(new BigInteger(payload(size)));
  }

  private static Number narrow(BigInteger number) {
    return number.bitLength() < Long.SIZE ? Long.valueOf(number.longValue()) : number;
  }

  private byte[] payload(int size) {
    return read(() -> unpacker.readPayload(present(size)));
  }

  private int present(int count) {
    if (count > length - unpacker.getTotalReadBytes()) {
      throw malformed("it declares " + count + " items, more than it has bytes left");
    }
    return count;
  }

  /** Charges values that are about to be built to the budget. */
  int spend(long count) {
    if (count < 0 || count > maxValues - values) {
      throw new Refusal(
          "a request holds more than the limit of " + maxValues + " values (max-values)");
    }
    values += count;
    return (int) count;
  }
}
