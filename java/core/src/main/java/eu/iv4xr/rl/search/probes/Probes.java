package eu.iv4xr.rl.search.probes;

import java.util.Objects;

/** What probed code calls. Each call goes to the {@link Feedback} that its thread works for. */
public final class Probes {
  private record Seat(Thread thread, Feedback feedback) {}

  private static final int SEATS = 1024;
  private static final Feedback NOBODY = new Feedback();
  private static final ThreadLocal<Feedback> OWN = new InheritableThreadLocal<>();

  /** By thread id, in front of {@link #OWN}, which is too slow to ask at every branch. */
  private static final Seat[] RECENT = new Seat[SEATS];

  private Probes() {}

  /** Makes the calling thread, and the threads that it starts, work for an instance. */
  static void assign(Feedback feedback) {
    OWN.set(feedback);
    claim(Thread.currentThread());
  }

  private static Feedback current() {
    Thread thread = Thread.currentThread();
    Seat seat = RECENT[(int) thread.getId() & (SEATS - 1)];
    return seat != null && seat.thread == thread ? seat.feedback : claim(thread);
  }

  private static Feedback claim(Thread thread) {
    Feedback feedback = Objects.requireNonNullElse(OWN.get(), NOBODY);
    RECENT[(int) thread.getId() & (SEATS - 1)] = new Seat(thread, feedback);
    return feedback;
  }

  public static void reach(int branch) {
    current().reach(branch);
  }

  public static void compare(int left, int right, int site) {
    current().compare(left, right, site);
  }

  /** Stands in for {@code lcmp}. */
  public static int compare(long left, long right, int site) {
    current().compare(left, right, site);
    return Long.compare(left, right);
  }

  /** Stands in for {@code dcmpl} and {@code dcmpg}, which differ in what NaN gives. */
  public static int compare(double left, double right, int unordered) {
    current().compare(left, right);
    return left < right ? -1 : left > right ? 1 : left == right ? 0 : unordered;
  }

  public static int compare(float left, float right, int unordered) {
    return compare((double) left, (double) right, unordered);
  }

  public static void compare(Object left, Object right, int site) {
    if (left instanceof String one && right instanceof String other) {
      current().compare(one, other);
    } else if (left instanceof Integer one && right instanceof Integer other) {
      current().compare(one, other, site);
    } else if (left instanceof Long one && right instanceof Long other) {
      current().compare(one, other, site);
    }
  }
}
