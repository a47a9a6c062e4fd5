package eu.iv4xr.rl.connector;

/**
 * The first bytes of every message, little-endian. Columns follow, and then the msgpack tail.
 *
 * <pre>
 * 0          4          8          12            16
 * | number   | version  | code     | tail length |
 * </pre>
 */
public final class Header {
  public static final int PROTOCOL_VERSION = 1;

  public static final int NUMBER = 0;
  public static final int VERSION = 4;
  public static final int CODE = 8;
  public static final int TAIL_LENGTH = 12;
  public static final int BYTES = 16;

  public static final byte[] NO_TAIL = {};

  private Header() {}
}
