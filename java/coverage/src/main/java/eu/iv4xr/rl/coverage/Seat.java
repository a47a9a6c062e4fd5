package eu.iv4xr.rl.coverage;

import java.util.Arrays;

/** Whom a thread works for. A thread that an instance starts works for that instance. */
final class Seat {
  private static final int SLOTS = 1024;

  private static final ThreadLocal<Seat> OWN =
      new InheritableThreadLocal<>() {
        @Override
        protected Seat initialValue() {
          return new Seat();
        }

        @Override
        protected Seat childValue(Seat parent) {
          Seat child = new Seat();
          child.recorder = parent.recorder;
          return child;
        }
      };

  /**
   * Seats by thread id, in front of {@link #OWN}, which is too slow to ask in every getter. A race
   * or a collision costs only a look there.
   */
  private static final Seat[] RECENT = new Seat[SLOTS];

  static {
    Arrays.fill(RECENT, new Seat());
  }

  private Thread thread;
  private Recorder recorder;
  private boolean calling;
  private int initialisers;

  /** By class index, the arrays that this thread has been given since it last changed sides. */
  private boolean[][] given = new boolean[0][];

  private int[] givenIndices = new int[0];
  private int givenCount;

  static Seat current() {
    Thread thread = Thread.currentThread();
    Seat seat = RECENT[(int) thread.getId() & (SLOTS - 1)];
    return seat.thread == thread ? seat : claim(thread);
  }

  private static Seat claim(Thread thread) {
    Seat seat = OWN.get();
    seat.thread = thread;
    RECENT[(int) thread.getId() & (SLOTS - 1)] = seat;
    return seat;
  }

  boolean[] probes(int index) {
    boolean[][] known = given;
    boolean[] probes = index < known.length ? known[index] : null;
    return probes != null ? probes : fetch(index);
  }

  private boolean[] fetch(int index) {
    if (index >= given.length) {
      given = Arrays.copyOf(given, 2 * index + 1);
      givenIndices = Arrays.copyOf(givenIndices, given.length);
    }
    givenIndices[givenCount++] = index;
    boolean own = recorder != null && initialisers == 0;
    given[index] = own ? recorder.probes(index, calling) : Probes.CLASSES.get(index).total;
    return given[index];
  }

  /** For the thread that calls an instance. Null for no instance. */
  void assign(Recorder instance) {
    recorder = instance;
    calling = true;
    // A static initialiser that threw never said that it had ended.
    initialisers = 0;
    forget();
  }

  void countInitialisers(int change) {
    initialisers += change;
    forget();
  }

  private void forget() {
    while (givenCount > 0) {
      given[givenIndices[--givenCount]] = null;
    }
  }
}
