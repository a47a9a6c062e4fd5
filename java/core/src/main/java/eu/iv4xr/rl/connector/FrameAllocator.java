package eu.iv4xr.rl.connector;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import zmq.Msg;
import zmq.msg.MsgAllocator;

/**
 * Guards JeroMQ, which allocates a frame in full on the sender's word, before any authentication,
 * and takes a negative 64-bit length for a 32-bit one. A frame that is refused becomes an empty
 * one, which spoils only its sender's stream. Used by the one I/O thread.
 */
final class FrameAllocator implements MsgAllocator {
  private static final int SMALL = 16 * 1024;
  private static final int MEDIUM = 256 * 1024;
  private static final int LARGE = 4 * 1024 * 1024;
  private static final long COLLECTION_GAP_NANOS = 1_000_000_000;

  private final int maxBytes;
  private final List<WeakReference<Frame>> large = new ArrayList<>();
  private long lastCollection = System.nanoTime() - COLLECTION_GAP_NANOS;

  /** JeroMQ would hold the parts of an endless multi-part message, so none has a sequel. */
  private static final class Frame extends Msg {
    private volatile boolean whole;

    Frame(int size) {
      super(size);
    }

    @Override
    public void setFlags(int flags) {
      super.setFlags(flags & ~MORE);
    }

    /** The endpoint calls this when it takes the frame, which then no longer counts as pending. */
    @Override
    public byte[] data() {
      whole = true;
      return super.data();
    }
  }

  FrameAllocator(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  @Override
  public Msg allocate(int size) {
    if (size < 0 || size > maxBytes || (size > SMALL && !affordable(size))) {
      return new Frame(0);
    }
    Frame frame = new Frame(size);
    if (size > SMALL) {
      large.add(new WeakReference<>(frame));
    }
    return frame;
  }

  /** Each class of sizes has a share of the heap, so stalled large frames starve no smaller one. */
  private boolean affordable(int size) {
    long budget = Runtime.getRuntime().maxMemory() / (size > LARGE ? 4 : 16);
    // The frames of a connection that has closed are known to be gone only after a collection.
    if (pending(size) + size > budget
        && System.nanoTime() - lastCollection > COLLECTION_GAP_NANOS) {
      System.gc();
      lastCollection = System.nanoTime();
    }
    return pending(size) + size <= budget;
  }

  private static int classOf(int size) {
    return size > LARGE ? 2 : size > MEDIUM ? 1 : 0;
  }

  private long pending(int like) {
    long bytes = 0;
    for (Iterator<WeakReference<Frame>> each = large.iterator(); each.hasNext(); ) {
      Frame frame = each.next().get();
      if (frame == null || frame.whole) {
        each.remove();
      } else if (classOf(frame.size()) == classOf(like)) {
        bytes += frame.size();
      }
    }
    return bytes;
  }
}
