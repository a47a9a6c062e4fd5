package eu.iv4xr.rl.runtime.isolation;

/** A thread on which instances find their static state faster than on any other. */
public final class InstanceThread extends Thread {
  public InstanceThread(Runnable task, String name) {
    super(task, name);
  }
}
