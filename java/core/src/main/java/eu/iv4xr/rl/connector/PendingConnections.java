package eu.iv4xr.rl.connector;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.zeromq.ZMQ;
import zmq.Msg;
import zmq.io.Metadata;
import zmq.io.net.Address;

/**
 * Bounds the number and the age of connections that no message has come from yet, which includes
 * all that have not authenticated. JeroMQ's own handshake timer stops at the greeting.
 */
final class PendingConnections {
  private static final int MOST = 1024;
  private static final Duration LONGEST = Duration.ofSeconds(30);

  private record Pending(SocketChannel channel, long acceptedAt) {}

  /** By the peer's address, the oldest first. */
  private final Map<String, Pending> pending = new LinkedHashMap<>();

  void watch(ZMQ.Socket socket) {
    socket.setEventHook(event -> accepted(event.getValue()), ZMQ.EVENT_ACCEPTED);
  }

  private synchronized void accepted(SocketChannel channel) {
    String peer = new Address(channel.socket().getRemoteSocketAddress()).address();
    Pending earlier = pending.remove(peer);
    if (earlier != null) {
      end(earlier);
    }
    pending.put(peer, new Pending(channel, System.nanoTime()));
    endOverdue();
  }

  /** JeroMQ's notice of a disconnection has no metadata. */
  synchronized void heard(Msg message) {
    if (!pending.isEmpty() && message.getMetadata() != null) {
      pending.remove(message.getMetadata().get(Metadata.PEER_ADDRESS));
    }
  }

  synchronized void endOverdue() {
    for (Iterator<Pending> each = pending.values().iterator(); each.hasNext(); ) {
      Pending oldest = each.next();
      if (pending.size() <= MOST && System.nanoTime() - oldest.acceptedAt < LONGEST.toNanos()) {
        return;
      }
      each.remove();
      end(oldest);
    }
  }

  /** JeroMQ frees a connection when it reads the end of the stream, but not if it is closed. */
  private static void end(Pending connection) {
    try {
      connection.channel.shutdownInput().shutdownOutput();
    } catch (IOException endedAlready) {
      // Its peer was first.
    }
  }
}
