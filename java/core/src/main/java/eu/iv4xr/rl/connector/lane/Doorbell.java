package eu.iv4xr.rl.connector.lane;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/**
 * The Unix socket on which the sides of a lane wake each other, and learn of each other's death.
 */
final class Doorbell {
  private final SocketChannel socket;
  private final Selector selector;
  private final ByteBuffer out = ByteBuffer.allocateDirect(1);
  private final ByteBuffer in = ByteBuffer.allocateDirect(64);

  /** The socket never blocks: an interrupt during a blocking call would close it. */
  Doorbell(SocketChannel socket) throws IOException {
    this.socket = socket;
    selector = Selector.open();
    socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
  }

  /**
   * Sends the low byte of a request's number. If the socket is full, the client is awake anyway.
   */
  void ring(int number) throws IOException {
    socket.write(out.clear().put(0, (byte) number));
  }

  /**
   * Blocks until the client rings, and returns its latest byte.
   *
   * @throws IOException if the client has gone, or the doorbell was closed
   */
  byte await() throws IOException {
    int count = 0;
    while (count == 0) {
      Thread.interrupted();
      try {
        selector.select(key -> {});
      } catch (ClosedSelectorException e) {
        throw new EOFException();
      }
      count = socket.read(in.clear());
    }
    if (count < 0) {
      throw new EOFException();
    }
    return in.get(count - 1);
  }

  void close() throws IOException {
    try (socket) {
      selector.close();
    }
  }
}
