package eu.iv4xr.rl.runtime;

import java.io.EOFException;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** The ties of a launched JVM to the process that launched it. */
public final class Launcher {
  private static final int USAGE_ERROR = 2;
  private static final int SECRET_BYTES = 32;
  private static final long CHECK_NANOS = 250_000_000;
  private static final long GRACE_MILLIS = 1000;

  private Launcher() {}

  /**
   * Says why this JVM cannot serve as it was asked to, and ends it. A launcher gets the reason as a
   * marked line, like those of {@link LogRelay}, and raises it rather than printing it.
   */
  public static void refuseToStart(String reason) {
    System.err.print(
        Boolean.getBoolean("iv4xrl.launched")
            ? "\u001eiv4xrl-refusal " + String.valueOf(reason).replace('\n', '\u001f') + "\n"
            : "iv4xrl: " + reason + System.lineSeparator());
    System.exit(USAGE_ERROR);
  }

  /** Read once, so that no thread stays blocked on stdin: on Windows that hangs DLL loading. */
  static byte[] readSecret() throws IOException {
    byte[] secret = System.in.readNBytes(SECRET_BYTES);
    if (secret.length != SECRET_BYTES) {
      throw new EOFException("the launcher sent no secret");
    }
    return secret;
  }

  /** Ends this JVM soon after the launcher ends, whatever its other threads are doing. */
  static void follow(long pid) {
    Thread watcher = new Thread(() -> outlive(pid), "iv4xrl-launcher-watch");
    watcher.setDaemon(true);
    watcher.start();
  }

  private static void outlive(long pid) {
    while (isAncestor(pid)) {
      LockSupport.parkNanos(CHECK_NANOS);
    }
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
    Thread exit = new Thread(() -> System.exit(1), "iv4xrl-exit");
    exit.start();
    try {
      exit.join(GRACE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Runtime.getRuntime().halt(1);
  }

  /** A killed process counts as alive until it is reaped, but it loses its children at once. */
  private static boolean isAncestor(long pid) {
    Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
    while (ancestor.isPresent() && ancestor.get().pid() != pid) {
      ancestor = ancestor.get().parent();
    }
    return ancestor.isPresent();
  }
}
