package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Endpoint;
import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Kind;
import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.Status;
import eu.iv4xr.rl.connector.ZmqLink;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Routes each client's messages to its session, and answers those that must not wait for one. */
final class Sessions implements Endpoint.Listener {
  private static final long CLOSE_MILLIS = 700;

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
      throw new Refusal("this connection has no session; the server may have restarted");
    }
    limits.require(Limit.SESSIONS, open.size() + 1L);
    Session session =
        new Session(new ZmqLink(peer), catalog, limits, () -> open.remove(peer.identity()));
    open.put(peer.identity(), session);
    session.offer(request);
    session.thread.start();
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
    sessions.forEach(Session::end);
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(CLOSE_MILLIS);
    try {
      for (Session session : sessions) {
        TimeUnit.NANOSECONDS.timedJoin(session.thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
