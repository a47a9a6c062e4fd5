package eu.iv4xr.rl.policy;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Keys;
import eu.iv4xr.rl.connector.TcpAddress;
import eu.iv4xr.rl.connector.encoding.Input;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** One connection to a policy server. After any failure it is closed, so no reply comes late. */
final class PolicyLink implements AutoCloseable {
  private static final int MAX_REPLY_BYTES = 256 << 20;
  private static final int MAX_NESTING = 32;
  private static final int CHECK_MILLIS = 50;
  private static final int RETRY_MILLIS = 50;

  /** How long a refused connection is retried, for a server that is just starting. */
  private static final Duration CONNECT_TIME = Duration.ofSeconds(2);

  private static final Duration FIRST_PATIENCE = Duration.ofMillis(250);

  record Reply(int status, ByteBuffer frame, Input tail) {}

  private final ZContext context = new ZContext();
  private final ZMQ.Socket dealer = context.createSocket(SocketType.DEALER);
  private final ConnectionState state = new ConnectionState();
  private final TcpAddress address;
  private final Duration timeout;
  private int number;
  private boolean answered;

  /**
   * JeroMQ now and then cancels the selection key of a connection that it has just made, and never
   * reads from it. So a connection that brings no greeting is replaced, with growing patience.
   *
   * @param keys null for a server that has none
   */
  static PolicyLink connect(TcpAddress address, Keys keys, Duration timeout) {
    long started = System.nanoTime();
    for (Duration patience = FIRST_PATIENCE; ; patience = patience.multipliedBy(2)) {
      PolicyLink link = new PolicyLink(address, keys, timeout);
      if (link.awaitGreeting(started, patience)) {
        return link;
      }
      link.close();
    }
  }

  private PolicyLink(TcpAddress address, Keys keys, Duration timeout) {
    this.address = address;
    this.timeout = timeout;
    try {
      dealer.setReceiveTimeOut(CHECK_MILLIS);
      dealer.setReconnectIVL(RETRY_MILLIS);
      dealer.setMaxMsgSize(MAX_REPLY_BYTES);
      if (keys != null) {
        dealer.setCurveServerKey(keys.one("server-key"));
        dealer.setCurvePublicKey(keys.one("public-key"));
        dealer.setCurveSecretKey(keys.one("secret-key"));
      }
      state.watch(dealer);
      dealer.setIPv6(address.isIpv6());
      dealer.connect(address.toString());
    } catch (ZMQException | IllegalArgumentException e) {
      throw failure(e);
    }
  }

  private boolean awaitGreeting(long started, Duration patience) {
    long attempted = System.nanoTime();
    while (!state.greetedWithin(CHECK_MILLIS)) {
      requireHope(started);
      if (state.connected && since(attempted).compareTo(patience) > 0) {
        return false;
      }
    }
    return true;
  }

  boolean alive() {
    return !state.ended;
  }

  /**
   * @param frame room for the header, and any columns
   */
  Reply ask(int kind, byte[] frame, byte[] tail) {
    byte[] message = Arrays.copyOf(frame, frame.length + tail.length);
    littleEndian(message)
        .putInt(Header.NUMBER, ++number)
        .putInt(Header.VERSION, Header.PROTOCOL_VERSION)
        .putInt(Header.CODE, kind)
        .putInt(Header.TAIL_LENGTH, tail.length)
        .put(frame.length, tail);
    try {
      send(message);
      return parse(receive());
    } catch (ZMQException e) {
      throw failure(e);
    }
  }

  private void send(byte[] message) {
    for (int start = 0; start < message.length; ) {
      int length = Math.min(Header.MAX_FRAME_BYTES, message.length - start);
      int more = start + length < message.length ? ZMQ.SNDMORE : 0;
      dealer.send(message, start, length, ZMQ.DONTWAIT | more);
      start += length;
    }
  }

  private byte[] receive() {
    long started = System.nanoTime();
    byte[] message;
    while ((message = dealer.recv()) == null) {
      requireHope(started);
    }
    answered = true;
    return message;
  }

  /** Throws if there is no sense in waiting longer. */
  private void requireHope(long started) {
    boolean late = since(started).compareTo(timeout) > 0;
    if (Thread.currentThread().isInterrupted()) {
      throw failure("was interrupted");
    } else if (!alive()) {
      throw failure(
          answered
              ? "lost its connection: the server has ended"
              : "was refused: that is not a policy server, or it does not admit this client."
                  + " If it has keys, pass one that it lists to key(...)");
    } else if (state.unheard && (late || since(started).compareTo(CONNECT_TIME) > 0)) {
      throw failure("found no server; start one with iv4xrl.serve_policy");
    } else if (late) {
      throw failure("got no reply in " + timeout.toMillis() / 1e3 + " s; raise timeout(...)");
    }
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }

  private Reply parse(byte[] message) {
    ByteBuffer bytes = littleEndian(message);
    if (message.length < Header.BYTES || bytes.getInt(Header.NUMBER) != number) {
      throw failure("was refused: that is not a policy server; start one with iv4xrl.serve_policy");
    }
    if (bytes.getInt(Header.VERSION) != Header.PROTOCOL_VERSION) {
      throw failure(
          "has protocol version %d, and the server %d; use the same release of iv4xrl on both sides"
              .formatted(Header.PROTOCOL_VERSION, bytes.getInt(Header.VERSION)));
    }
    int split = message.length - bytes.getInt(Header.TAIL_LENGTH);
    if (split < Header.BYTES || split > message.length) {
      throw failure("got a reply whose tail does not fit it");
    }
    byte[] tail = Arrays.copyOfRange(message, split, message.length);
    return new Reply(
        bytes.getInt(Header.CODE),
        bytes.slice(0, split).order(ByteOrder.LITTLE_ENDIAN),
        new Input(tail, MAX_NESTING, MAX_REPLY_BYTES));
  }

  static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private PolicyException failure(RuntimeException e) {
    if (e instanceof ZMQException z && z.getErrorCode() == ZMQ.Error.EINTR.getCode()) {
      // JeroMQ has cleared the thread's flag, and would trip over its own errno when it closes.
      dealer.base().errno.set(0);
      Thread.currentThread().interrupt();
      return failure("was interrupted");
    }
    return failure("failed: " + e.getMessage());
  }

  PolicyException failure(String what) {
    close();
    return new PolicyException("the request to " + address + " " + what);
  }

  @Override
  public void close() {
    state.ended = true;
    // JeroMQ cannot shut down on an interrupted thread.
    boolean interrupted = Thread.interrupted();
    context.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
