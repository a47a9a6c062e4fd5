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
  public static final int PROTOCOL_VERSION = 2;

  public static final int NUMBER = 0;
  public static final int VERSION = 4;
  public static final int CODE = 8;
  public static final int TAIL_LENGTH = 12;
  public static final int BYTES = 16;

  /**
   * The largest ZeroMQ frame that a server takes, and so the most that a stranger can make it hold.
   */
  public static final int MAX_FRAME_BYTES = 16 * 1024;

  public static final byte[] NO_TAIL = {};

  private Header() {}
}
