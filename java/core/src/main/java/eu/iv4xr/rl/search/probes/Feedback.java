package eu.iv4xr.rl.search.probes;

import java.util.random.RandomGenerator;

/**
 * What the probes have seen of one instance. The instance's other threads write here too, with no
 * lock: a race can lose a hint, and nothing else.
 */
public final class Feedback {
  /** Branches and sites are numbered modulo these. */
  public static final int BRANCHES = 1 << 16;

  static final int SITES = 1 << 12;

  private static final int RECENT = 16;

  /** For each branch, the last episode that reached it. */
  private final int[] reachedIn = new int[BRANCHES];

  private final int[] fresh = new int[256];
  private int freshCount;
  private int episode;

  private boolean comparing;
  private final long[] operands = new long[2 * SITES];

  /** For each site, one more than the least distance between its operands; 0 if it never ran. */
  private final long[] closest = new long[SITES];

  private final int[] sites = new int[SITES];
  private int siteCount;
  private int latestSite;
  private long approach;
  private final double[] reals = new double[RECENT];
  private final String[] texts = new String[RECENT];
  private int realCount;
  private int textCount;

  /** Collects from the calling thread, and from the threads that it starts. */
  public void listen() {
    Probes.assign(this);
  }

  /**
   * @param withComparisons whether to note operands in this episode, which slows it
   */
  public void startEpisode(boolean withComparisons) {
    episode++;
    comparing = withComparisons;
    clear();
  }

  void reach(int branch) {
    if (reachedIn[branch] != episode) {
      reachedIn[branch] = episode;
      int count = freshCount;
      if (count < fresh.length) {
        fresh[count] = branch;
        freshCount = count + 1;
      }
    }
  }

  void compare(long left, long right, int site) {
    if (!comparing) {
      return;
    }
    operands[2 * site] = left;
    operands[2 * site + 1] = right;
    long distance = Math.abs(left - right) + 1;
    if (closest[site] == 0) {
      closest[site] = Long.MAX_VALUE;
      sites[siteCount++ & (SITES - 1)] = site;
    }
    if (left != right) {
      latestSite = site;
    }
    if (distance > 0 && distance < closest[site]) {
      closest[site] = distance;
      approach = distance * SITES + site;
    }
  }

  void compare(double left, double right) {
    if (comparing && left != right) {
      reals[realCount++ & (RECENT - 1)] = left;
      reals[realCount++ & (RECENT - 1)] = right;
    }
  }

  void compare(String left, String right) {
    if (comparing && !left.equals(right)) {
      texts[textCount++ & (RECENT - 1)] = left;
      texts[textCount++ & (RECENT - 1)] = right;
    }
  }

  /** How many branches were reached since {@link #clear}, and not before in this episode. */
  public int freshCount() {
    return freshCount;
  }

  public int fresh(int index) {
    return fresh[index];
  }

  /** Names a comparison whose operands came closer than ever since {@link #clear}; else 0. */
  public long approach() {
    return approach;
  }

  public void clear() {
    freshCount = 0;
    approach = 0;
  }

  /** The latest operands of some comparison of integers, in either order; or null. */
  public long[] someOperands(RandomGenerator random) {
    int known = Math.min(siteCount, SITES);
    if (known == 0) {
      return null;
    }
    int site = random.nextInt(3) == 0 ? latestSite : sites[random.nextInt(known)];
    int first = random.nextInt(2);
    return new long[] {operands[2 * site + first], operands[2 * site + 1 - first]};
  }

  /** A recent operand, or 0. */
  public double someReal(RandomGenerator random) {
    return reals[random.nextInt(RECENT)];
  }

  /** A recent operand, or null. */
  public String someText(RandomGenerator random) {
    return texts[random.nextInt(RECENT)];
  }
}
