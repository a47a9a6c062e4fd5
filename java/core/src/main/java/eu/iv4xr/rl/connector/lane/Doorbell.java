package eu.iv4xr.rl.connector.lane;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * The Unix socket on which the sides of a lane wake each other, and learn of each other's death.
 */
final class Doorbell {
  private final SocketChannel socket;
  private final ByteBuffer out = ByteBuffer.allocateDirect(1);
  private final ByteBuffer in = ByteBuffer.allocateDirect(64);

  Doorbell(SocketChannel socket) {
    this.socket = socket;
  }

  /** Sends the low byte of a request's number. */
  void ring(int number) throws IOException {
    socket.write(out.clear().put(0, (byte) number));
  }

  /**
   * Blocks until the client rings, and returns its latest byte.
   *
   * @throws EOFException if the client has gone
   */
  byte await() throws IOException {
    int count = socket.read(in.clear());
    if (count < 0) {
      throw new EOFException();
    }
    return in.get(count - 1);
  }

  void close() throws IOException {
    socket.close();
  }
}
