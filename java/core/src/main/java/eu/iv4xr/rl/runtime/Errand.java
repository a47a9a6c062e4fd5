package eu.iv4xr.rl.runtime;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Work that a session's thread does between two requests. If it lasts, another thread takes over
 * the session. Exactly one of them goes on serving.
 */
final class Errand {
  private final AtomicBoolean decided = new AtomicBoolean();
  private final Consumer<BooleanSupplier> relief;
  private boolean seen;

  /**
   * @param relief starts a thread, which takes over the session if the given test passes
   */
  Errand(Consumer<BooleanSupplier> relief) {
    this.relief = relief;
  }

  /** Whether the caller is the one that serves the session from now on. */
  boolean claimSession() {
    return decided.compareAndSet(false, true);
  }

  /** For the watchdog, whose second look finds an errand that has lasted. */
  void lookIn() {
    if (seen) {
      relieve();
    }
    seen = true;
  }

  void relieve() {
    try {
      if (!decided.get()) {
        relief.accept(this::claimSession);
      }
    } catch (OutOfMemoryError noThreadToBeHad) {
      // The next look tries again.
    }
  }
}
