package eu.iv4xr.rl.connector;

import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;
import zmq.Msg;

/**
 * The ROUTER socket that all clients share. A thread of its own waits for traffic, but any thread
 * may send: a lock guards the socket, which saves each reply a hop between threads.
 */
public final class Endpoint implements AutoCloseable {
  /** Hears of clients. It is called with the socket locked, so it must not wait. */
  public interface Listener {
    void received(Peer peer, Request request);

    void left(Peer peer);
  }

  /** One connection of a client. */
  public record Peer(Endpoint endpoint, String identity) {
    /** Replies with no columns. */
    public void reply(Request request, Status status, byte[] tail) {
      endpoint.send(this, request.number(), status, new byte[Header.BYTES], tail);
    }

    /** Tells a client, unasked, that its session has ended. */
    public void dismiss(String why) {
      refuse(0, why);
    }

    private void refuse(int number, String why) {
      byte[] tail = new Output().value(Map.of("kind", "refused", "message", why)).toBytes();
      endpoint.send(this, number, Status.ERROR, new byte[Header.BYTES], tail);
    }
  }

  /** JeroMQ delivers this in a client's name when its connection ends. */
  private static final byte[] DISCONNECTED = {0};

  /** Bounds what a client that never reads can make the server hold. */
  private static final int QUEUED_REPLIES = 4;

  /** JeroMQ wakes its I/O thread after every half of this many, so it is not made tiny. */
  private static final int QUEUED_REQUESTS = 128;

  private static final int LINGER_MILLIS = 200;
  private static final int IDLE_MILLIS = 5000;

  private final ZContext context = newContext();
  private final ZMQ.Socket router = context.createSocket(SocketType.ROUTER);
  private final ReentrantLock lock = new ReentrantLock();
  private final PendingConnections pendingConnections = new PendingConnections();
  private final PartialRequests partialRequests;
  private final Listener listener;
  private final Selector selector;
  private final String address;
  private boolean closed;

  /**
   * @param heartbeat how long a client's host may stay silent before it counts as gone; zero for
   *     ever. A client's ZeroMQ thread answers heartbeats however long its program thinks.
   */
  public Endpoint(
      String address, Access access, int maxMessageBytes, Duration heartbeat, Listener listener) {
    this.listener = listener;
    partialRequests = new PartialRequests(maxMessageBytes);
    try {
      context.setLinger(LINGER_MILLIS);
      FrameGuard.install(router);
      pendingConnections.watch(router);
      router.setSndHWM(QUEUED_REPLIES);
      router.setRcvHWM(QUEUED_REQUESTS);
      // A domain also turns away the old ZeroMQ protocols, which any stream of bytes resembles.
      router.setZAPDomain("iv4xrl");
      router.setBacklog(1024);
      router.setHeartbeatIvl((int) heartbeat.toMillis() / 3);
      router.setHeartbeatTimeout((int) heartbeat.toMillis() * 2 / 3);
      router.base().setSocketOpt(zmq.ZMQ.ZMQ_DISCONNECT_MSG, DISCONNECTED);
      this.address = bind(TcpAddress.parse(address), access).toString();
      selector = Selector.open();
      router.getFD().register(selector, SelectionKey.OP_READ);
    } catch (IOException | ZMQException | IllegalArgumentException e) {
      context.close();
      boolean taken =
          e instanceof ZMQException z && z.getErrorCode() == ZMQ.Error.EADDRINUSE.getCode();
      throw new IllegalArgumentException(
          "cannot listen on "
              + address
              + ": "
              + (taken ? "it is in use, or is not an address of this host" : e.getMessage()),
          e);
    }
    new Thread(this::listen, "iv4xrl-endpoint").start();
  }

  private TcpAddress bind(TcpAddress wanted, Access access) {
    access.guard(context, router, wanted);
    router.setIPv6(wanted.isIpv6());
    router.bind(wanted.toString());
    TcpAddress bound = TcpAddress.parse(router.getLastEndpoint());
    // Java would write ::1 out in full.
    return wanted.isIpv6() ? new TcpAddress(wanted.host(), bound.port()) : bound;
  }

  /** JeroMQ can close a socket between queueing its last command and signalling it: no fault. */
  private static ZContext newContext() {
    ZContext context = new ZContext();
    context.setNotificationExceptionHandler(
        (thread, e) -> {
          if (!(e.getCause() instanceof ClosedChannelException)) {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
          }
        });
    return context;
  }

  /** The address bound, with the port that the system chose if it was given as {@code *}. */
  public String address() {
    return address;
  }

  private void listen() {
    try (selector) {
      while (whileOpen(this::deliverAll)) {
        // JeroMQ makes the descriptor readable just before it counts the signal. If waking this
        // thread took the core from the signaller, selecting again would spin for a time slice.
        if (selector.selectNow(key -> {}) > 0) {
          LockSupport.parkNanos(1);
        } else {
          pendingConnections.endOverdue();
          selector.select(key -> {}, IDLE_MILLIS);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean whileOpen(Runnable use) {
    lock.lock();
    try {
      if (!closed) {
        use.run();
      }
      return !closed;
    } finally {
      lock.unlock();
    }
  }

  /** The socket's descriptor signals only once, so whoever has used the socket must drain it. */
  private void deliverAll() {
    while (isReadable()) {
      Peer peer = new Peer(this, new String(receive().data(), StandardCharsets.ISO_8859_1));
      Msg frame = receive();
      pendingConnections.heard(frame);
      byte[] message = frame.data();
      while (router.hasReceiveMore()) {
        message = Header.NO_TAIL;
        receive();
      }
      take(peer, message);
    }
  }

  private void take(Peer peer, byte[] message) {
    try {
      partialRequests.add(peer.identity, message).ifPresent(whole -> deliver(peer, whole));
    } catch (Refusal e) {
      int number = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN).getInt(Header.NUMBER);
      peer.refuse(number, e.getMessage());
    }
  }

  /** What is not a request ends the sender's session, as a disconnection does. */
  private void deliver(Peer peer, byte[] message) {
    Optional<Request> request = Request.parse(message);
    if (request.isPresent()) {
      listener.received(peer, request.get());
    } else {
      listener.left(peer);
      if (!Arrays.equals(message, DISCONNECTED)) {
        peer.dismiss("the server could not read a request");
      }
    }
  }

  private boolean isReadable() {
    int events = uninterrupted(router::getEvents);
    // An interrupt gives -1 here, and no exception.
    while (events < 0 && router.errno() == ZMQ.Error.EINTR.getCode()) {
      events = uninterrupted(router::getEvents);
    }
    return events > 0 && (events & ZMQ.Poller.POLLIN) != 0;
  }

  private Msg receive() {
    return uninterrupted(() -> router.recvMsg(0));
  }

  /** Environments interrupt their threads, and a message half handled would harm every client. */
  private static <T> T uninterrupted(Supplier<T> call) {
    while (true) {
      Thread.interrupted();
      try {
        return call.get();
      } catch (ZMQException e) {
        if (e.getErrorCode() != ZMQ.Error.EINTR.getCode()) {
          throw e;
        }
      }
    }
  }

  /** Delivers what has arrived, on the calling thread, unless another is at it. */
  void poll() {
    if (!lock.isLocked()) {
      whileOpen(this::deliverAll);
    }
  }

  void send(Peer peer, int number, Status status, byte[] frame, byte[] tail) {
    // A new array each time: JeroMQ sends a large one later, without copying it.
    byte[] message = Arrays.copyOf(frame, frame.length + tail.length);
    ByteBuffer.wrap(message)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(Header.NUMBER, number)
        .putInt(Header.VERSION, Header.PROTOCOL_VERSION)
        .putInt(Header.CODE, status.code)
        .putInt(Header.TAIL_LENGTH, tail.length)
        .put(frame.length, tail);
    whileOpen(
        () -> {
          uninterrupted(() -> router.sendMore(peer.identity.getBytes(StandardCharsets.ISO_8859_1)));
          uninterrupted(() -> router.send(message));
          if (lock.getHoldCount() == 1) {
            deliverAll();
          }
        });
  }

  @Override
  public void close() {
    whileOpen(
        () -> {
          closed = true;
          selector.wakeup();
          context.close();
        });
  }
}
