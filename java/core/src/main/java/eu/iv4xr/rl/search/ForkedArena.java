package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.testing.episodes.Episode;
import eu.iv4xr.rl.search.findings.Evidence;
import eu.iv4xr.rl.search.findings.Fault;
import eu.iv4xr.rl.search.findings.Script;
import eu.iv4xr.rl.search.findings.SetupException;
import eu.iv4xr.rl.search.findings.Sighting;
import eu.iv4xr.rl.search.findings.Triage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the system in another JVM, and starts a new one after each crash or hang. */
final class ForkedArena implements Arena {
  /** The exit statuses after SIGHUP and SIGTERM, with which a scheduler stops a whole job. */
  private static final Set<Integer> TOLD_TO_STOP = Set.of(129, 143);

  /** Unwinds a call whose JVM has ended. */
  private static final class Lost extends Exception {
    private static final long serialVersionUID = 1;

    /** Null if the JVM was told to stop, or no episode was under way. */
    final Sighting crash;

    Lost(Sighting crash) {
      this.crash = crash;
    }
  }

  private final Settings settings;
  private final List<String> command;
  private final Runnable stop;
  private Fork fork;
  private boolean answered;

  /**
   * @param stop is run if the other JVM is told to stop
   */
  ForkedArena(Settings settings, List<String> command, Runnable stop) {
    this.settings = settings;
    this.command = command;
    this.stop = stop;
  }

  @Override
  public void search(long seed, int instances, Listener<Progress> listener) {
    try {
      call(
          (arena, news) -> {
            arena.search(seed, instances, news::hear);
            return null;
          },
          news -> listener.hear((Progress) news));
    } catch (Lost lost) {
      listener.hear(new Progress(0, 0, 0, Stream.ofNullable(lost.crash).toList(), null));
    }
  }

  @Override
  public Outcome play(Episode episode, Care care) {
    try {
      return call((arena, news) -> arena.play(episode, care), null);
    } catch (Lost lost) {
      return new Outcome(lost.crash, null);
    }
  }

  @Override
  public boolean shrink(Fault fault, Episode failing, Listener<Episode> listener) {
    try {
      return call(
          (arena, news) -> arena.shrink(fault, failing, news::hear),
          news -> listener.hear((Episode) news));
    } catch (Lost lost) {
      return false;
    }
  }

  @Override
  public Script describe(Episode episode) {
    try {
      return call((arena, news) -> arena.describe(episode), null);
    } catch (Lost lost) {
      return null;
    }
  }

  @SuppressWarnings("unchecked")
  private <T> T call(Channel.Call<T> call, Listener<Object> listener) throws Lost {
    boolean starting = fork == null;
    try {
      if (starting) {
        fork = new Fork(command, settings.timeout);
      }
      Channel.Return end = exchange(starting, call, listener);
      if (end.hung() || end.failure() != null) {
        discard();
      }
      if (end.failure() != null) {
        throw new SetupException(end.failure(), null);
      }
      return (T) end.value();
    } catch (IOException e) {
      throw new SetupException("cannot run the system in another JVM: " + e, e);
    }
  }

  private Channel.Return exchange(boolean starting, Channel.Call<?> call, Listener<Object> listener)
      throws IOException, Lost {
    try {
      if (starting) {
        fork.channel.send(settings);
      }
      fork.channel.send(call);
      while (true) {
        Object message = fork.channel.receive();
        answered = true;
        if (message instanceof Channel.Return end) {
          return end;
        }
        fork.channel.send(listener.hear(message));
      }
    } catch (IOException ended) {
      throw new Lost(autopsy());
    }
  }

  private Sighting autopsy() throws IOException {
    int status = fork.end();
    String output = fork.lastOutput();
    List<Episode> suspects = fork.episodes();
    discard();
    if (TOLD_TO_STOP.contains(status)) {
      stop.run();
      return null;
    }
    String details =
        "the JVM ended with status " + status + (output.isEmpty() ? "" : ":\n" + output);
    if (suspects.isEmpty() && !answered) {
      throw new SetupException("before the first reset, " + details, null);
    }
    Fault fault =
        Triage.crash(
            output.contains("OutOfMemoryError") ? "out of memory" : "exit status " + status);
    return suspects.isEmpty() ? null : new Sighting(fault, suspects, 0, null, Evidence.of(details));
  }

  private void discard() throws IOException {
    Fork ended = fork;
    fork = null;
    ended.close();
  }

  @Override
  public boolean outlivesFatalFaults() {
    return true;
  }

  @Override
  public void close() {
    try {
      if (fork != null) {
        call(
            (arena, news) -> {
              arena.close();
              return null;
            },
            null);
      }
      if (fork != null) {
        discard();
      }
    } catch (Lost lost) {
      // A system may end its JVM when it is closed.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
