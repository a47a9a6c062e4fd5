package eu.iv4xr.rl.policy;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.zeromq.ZEvent;
import org.zeromq.ZMQ;

/** What has become of a socket's connection. JeroMQ's I/O thread reports it. */
final class ConnectionState {
  private final CountDownLatch greeting = new CountDownLatch(1);

  volatile boolean unheard;
  volatile boolean connected;

  /** For good: ZeroMQ would reconnect in silence, and wait for a reply that no server owes. */
  volatile boolean ended;

  void watch(ZMQ.Socket socket) {
    socket.setEventHook(
        this::note,
        ZMQ.EVENT_CONNECTED
            | ZMQ.EVENT_CONNECT_RETRIED
            | ZMQ.EVENT_HANDSHAKE_PROTOCOL
            | ZMQ.EVENT_DISCONNECTED);
  }

  private void note(ZEvent event) {
    switch (event.getEvent()) {
      case CONNECT_RETRIED -> unheard = true;
      case CONNECTED -> {
        unheard = false;
        connected = true;
      }
      case HANDSHAKE_PROTOCOL -> greeting.countDown();
      default -> ended = true;
    }
  }

  /** Whether the peer has begun ZeroMQ's handshake. An interrupt ends the wait, and stays set. */
  boolean greetedWithin(long millis) {
    try {
      return greeting.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
