package eu.iv4xr.rl.connector;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;

/** A session's requests and replies over the shared ZeroMQ endpoint. */
public final class ZmqLink implements Link {
  /** Only a client that was interrupted sends a request before it has the last reply. */
  private static final int MOST_WAITING = 2;

  private final Endpoint.Peer peer;
  private final BlockingQueue<Request> inbox = new ArrayBlockingQueue<>(MOST_WAITING);
  private final Semaphore arrivals = new Semaphore(0);
  private final Patience patience = Patience.forSocket();
  private volatile boolean gone;
  private ByteBuffer frame;

  public ZmqLink(Endpoint.Peer peer) {
    this.peer = peer;
  }

  /**
   * Hands over a request from the endpoint. A client awaits only its latest, so older ones may go.
   */
  public void offer(Request request) {
    if (inbox.remainingCapacity() == 0 && arrivals.tryAcquire()) {
      inbox.remove();
    }
    if (inbox.offer(request)) {
      arrivals.release();
    }
  }

  @Override
  public Request receive() {
    if (!patience.await(this::hasArrived)) {
      arrivals.acquireUninterruptibly();
      patience.woken();
    }
    return gone ? null : inbox.poll();
  }

  private boolean hasArrived() {
    peer.endpoint().poll();
    return arrivals.tryAcquire();
  }

  @Override
  public ByteBuffer replyFrame(int bytes) {
    if (frame == null) {
      frame = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
    return frame;
  }

  @Override
  public void reply(Request request, Status status, byte[] tail) {
    if (status == Status.TRANSITION) {
      peer.endpoint().send(peer, request.number(), status, frame.array(), tail);
    } else {
      peer.reply(request, status, tail);
    }
  }

  @Override
  public void hangUp() {
    gone = true;
    arrivals.release();
  }
}
