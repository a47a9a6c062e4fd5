package eu.iv4xr.rl.runtime.isolation;

/** A thread on which instances find their static state faster than on any other. */
public final class InstanceThread extends Thread {
  /** Null until this thread enters a scope. */
  InstanceScope scope;

  /** The holders of {@link #scope} that have been used on such threads, by slot. */
  Statics[] holders = Statics.NONE;

  public InstanceThread(Runnable task, String name) {
    super(task, name);
  }
}
