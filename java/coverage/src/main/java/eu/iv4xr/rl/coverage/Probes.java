package eu.iv4xr.rl.coverage;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * What instrumented code calls. JaCoCo keeps a class's probes in a static field; here each method
 * asks for those of the instance that its thread works for, so instances can share their classes.
 */
public final class Probes {
  /** By the index that their code passes to {@link #of}. */
  static final List<MeasuredClass> CLASSES = new CopyOnWriteArrayList<>();

  /** Whom a thread works for. A thread that an instance starts works for that instance. */
  static final class Seat {
    private Recorder recorder;
    private int initialisers;

    /** Null for no instance. */
    void assign(Recorder instance) {
      recorder = instance;
      // A static initialiser that threw never said that it had ended.
      initialisers = 0;
    }
  }

  static final ThreadLocal<Seat> SEAT =
      new InheritableThreadLocal<>() {
        @Override
        protected Seat initialValue() {
          return new Seat();
        }

        @Override
        protected Seat childValue(Seat parent) {
          Seat child = new Seat();
          child.assign(parent.recorder);
          return child;
        }
      };

  private Probes() {}

  public static boolean[] of(int index) {
    Seat seat = SEAT.get();
    return seat.recorder == null || seat.initialisers > 0
        ? CLASSES.get(index).total
        : seat.recorder.probes(index);
  }

  /** Static initialisers count for no instance: else one seed could give two different episodes. */
  public static void enterInitialiser() {
    SEAT.get().initialisers++;
  }

  public static void leaveInitialiser() {
    SEAT.get().initialisers--;
  }
}
