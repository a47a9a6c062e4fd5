package eu.iv4xr.rl.connector;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;

/** A session's requests and replies over the shared ZeroMQ endpoint. */
public final class ZmqLink implements Link {
  /** A client waits for each reply, so only a close can be behind a request. */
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

  /** Hands over a request from the endpoint; false if the client does not wait for replies. */
  public boolean offer(Request request) {
    boolean accepted = inbox.offer(request);
    if (accepted) {
      arrivals.release();
    }
    return accepted;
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
