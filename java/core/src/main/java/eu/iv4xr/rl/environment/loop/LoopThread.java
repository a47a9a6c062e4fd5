package eu.iv4xr.rl.environment.loop;

import java.time.Duration;

/** The thread on which an environment's episodes run, one after another. */
final class LoopThread {
  private static final Duration BEFORE_INTERRUPT = Duration.ofMillis(200);

  private final Mailbox<Episode<?, ?>> episodes = new Mailbox<>();
  private final Thread thread;
  private final Duration patience;

  LoopThread(Class<?> owner, Duration patience) {
    this.patience = patience;
    thread = new Thread(this::serve, "iv4xrl-loop-" + owner.getSimpleName());
    thread.setContextClassLoader(owner.getClassLoader());
    thread.setDaemon(true);
    thread.start();
  }

  private void serve() {
    for (Episode<?, ?> episode = episodes.takeUninterruptibly();
        episode != null;
        episode = episodes.takeUninterruptibly()) {
      // An interrupt meant for the previous episode must not reach this one.
      Thread.interrupted();
      episode.play();
    }
  }

  void start(Episode<?, ?> episode) {
    episodes.put(episode);
  }

  /** Unwinds an episode. Its clean-up code gets a moment to run before it is interrupted. */
  void unwind(Episode<?, ?> episode) {
    episode.cancel();
    if (!episode.isOver() && !ends(episode, BEFORE_INTERRUPT)) {
      thread.interrupt();
      if (!ends(episode, patience)) {
        IllegalStateException stuck =
            new IllegalStateException(
                "the system's loop, whose stack this is, did not end within "
                    + patience.toMillis()
                    + " ms of a reset or close. If it catches Throwable or Error around decide(), make it rethrow");
        stuck.setStackTrace(thread.getStackTrace());
        episode.abandon();
        episodes.close();
        throw stuck;
      }
    }
  }

  /** Ends the thread, which must be between episodes. */
  void stop() {
    episodes.close();
    try {
      thread.join(patience.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** An interrupted caller must still unwind the loop, so its interrupt is put aside meanwhile. */
  private static boolean ends(Episode<?, ?> episode, Duration within) {
    boolean interrupted = Thread.interrupted();
    try {
      return episode.awaitEnd(within);
    } catch (InterruptedException e) {
      interrupted = true;
      return episode.isOver();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
