package eu.iv4xr.rl.connector;

import org.zeromq.ZMQ;
import zmq.Msg;
import zmq.msg.MsgAllocator;

/**
 * Keeps incoming frames small. JeroMQ allocates a frame in full on its sender's word, before any
 * authentication. Its own size limit misses a negative 64-bit length, which it cuts to 32 bits.
 */
final class FrameGuard implements MsgAllocator {
  /** CURVE adds 33 bytes to each frame. */
  private static final int LARGEST = Header.MAX_FRAME_BYTES + 33;

  /** JeroMQ would hold the frames of an endless multi-part message, so none has a sequel. */
  private static final class Frame extends Msg {
    Frame(int size) {
      super(size);
    }

    @Override
    public void setFlags(int flags) {
      super.setFlags(flags & ~MORE);
    }
  }

  private FrameGuard() {}

  static void install(ZMQ.Socket socket) {
    socket.setMaxMsgSize(LARGEST);
    socket.setMsgAllocator(new FrameGuard());
  }

  /** A false length gives an empty frame, which spoils only its sender's stream. */
  @Override
  public Msg allocate(int size) {
    return new Frame(size < 0 || size > LARGEST ? 0 : size);
  }
}
