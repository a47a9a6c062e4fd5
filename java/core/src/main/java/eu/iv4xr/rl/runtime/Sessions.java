package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Endpoint;
import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Kind;
import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.Status;
import eu.iv4xr.rl.connector.ZmqLink;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Routes each client's messages to its session, and answers those that must not wait for one. */
final class Sessions implements Endpoint.Listener {
  private static final long CLOSE_NANOS = 4_000_000_000L;
  private static final long INTERRUPT_NANOS = 100_000_000;
  private static final int SPARE_DESCRIPTORS = 16;

  private final Map<String, Session> open = new ConcurrentHashMap<>();
  private final Catalog catalog;
  private final Limits limits;

  Sessions(Catalog catalog, Limits limits) {
    this.catalog = catalog;
    this.limits = limits;
  }

  @Override
  public void received(Endpoint.Peer peer, Request request) {
    Session session = open.get(peer.identity());
    try {
      if (request.version() != Header.PROTOCOL_VERSION) {
        throw new Refusal(
            "the client speaks protocol version %d and the server version %d; use the same release of iv4xrl on both sides"
                .formatted(request.version(), Header.PROTOCOL_VERSION));
      } else if (request.kind() == Kind.LIST) {
        peer.reply(request, Status.VALUE, new Output().value(catalog.names()).toBytes());
      } else if (session == null) {
        start(peer, request);
      } else if (request.kind() == Kind.STACK) {
        peer.reply(request, Status.VALUE, new Output().string(session.stack()).toBytes());
      } else {
        session.offer(request);
      }
    } catch (Refusal e) {
      peer.reply(request, Status.ERROR, ErrorReply.of(e));
    }
  }

  private void start(Endpoint.Peer peer, Request request) {
    if (request.kind() != Kind.OPEN) {
      peer.dismiss("this connection has no session; the server may have restarted");
      return;
    }
    limits.require(Limit.SESSIONS, open.size() + 1L);
    requireSpareDescriptors();
    Session session =
        new Session(new ZmqLink(peer), catalog, limits, () -> open.remove(peer.identity()));
    open.put(peer.identity(), session);
    session.offer(request);
    try {
      session.thread.start();
    } catch (OutOfMemoryError e) {
      open.remove(peer.identity());
      throw new Refusal("the server cannot start another thread");
    }
  }

  /** With none left, a client would hear nothing at all. Java has raised the soft limit itself. */
  private static void requireSpareDescriptors() {
    try {
      openTogether(SPARE_DESCRIPTORS);
    } catch (IOException e) {
      throw new Refusal(
          "the server has nearly reached its limit of open files ("
              + e.getMessage()
              + "). Close some sessions, or raise the limit with `ulimit -n` or Docker's `--ulimit nofile`");
    }
  }

  private static void openTogether(int sockets) throws IOException {
    List<SocketChannel> opened = new ArrayList<>();
    try {
      while (opened.size() < sockets) {
        opened.add(SocketChannel.open());
      }
    } finally {
      for (SocketChannel socket : opened) {
        socket.close();
      }
    }
  }

  @Override
  public void left(Endpoint.Peer peer) {
    Session session = open.get(peer.identity());
    if (session != null) {
      session.disconnected();
    }
  }

  void endAll() {
    List<Session> sessions = List.copyOf(open.values());
    // One that is in a request may be stuck there, or be the caller of System.exit.
    Set<Session> working = sessions.stream().filter(Session::isWorking).collect(Collectors.toSet());
    sessions.forEach(Session::end);
    long started = System.nanoTime();
    try {
      for (Session session : sessions) {
        long allowed = working.contains(session) ? INTERRUPT_NANOS : CLOSE_NANOS;
        TimeUnit.NANOSECONDS.timedJoin(session.thread, started + allowed - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
