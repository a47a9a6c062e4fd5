package eu.iv4xr.rl.search;

import java.util.SplittableRandom;

/** The places worth going back to: for each landmark, episodes that end on reaching it. */
final class Archive {
  private static final int CAPACITY = 1 << 12;

  /** Going back counts once more for each so many steps that it takes. */
  private static final int LONG_WAY = 32;

  private static final int RIVALS = 12;
  private static final int REFRESH_VISITS = 4;

  /** Open addressing, at most half full. A slot holds an index plus 1. */
  private final int[] slots = new int[2 * CAPACITY];

  private final long[] landmarks = new long[CAPACITY];
  private final int[] visits = new int[CAPACITY];
  private final int[] returns = new int[CAPACITY];
  private final Trail[] shortest = new Trail[CAPACITY];

  /** A later way, whose hidden state may differ. */
  private final Trail[] recent = new Trail[CAPACITY];

  private int size;

  /** Returns whether the landmark is new. A full archive takes no more. */
  boolean note(long landmark, Trail way) {
    int slot = (int) ((landmark * 0x9e3779b97f4a7c15L) >>> 40) & (slots.length - 1);
    while (slots[slot] != 0 && landmarks[slots[slot] - 1] != landmark) {
      slot = (slot + 1) & (slots.length - 1);
    }
    int index = slots[slot] - 1;
    if (index < 0 && size < CAPACITY) {
      landmarks[size] = landmark;
      shortest[size] = way;
      recent[size] = way;
      slots[slot] = ++size;
      return true;
    } else if (index >= 0) {
      if (way.length < shortest[index].length) {
        shortest[index] = way;
      } else if (visits[index] % REFRESH_VISITS == 0) {
        recent[index] = way;
      }
      visits[index]++;
    }
    return false;
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** An episode that passes may be bent on something else, so a return counts for more. */
  private double wear(int index) {
    return returns[index] + Math.sqrt(visits[index]);
  }

  /** The way to a landmark that episodes seldom reach. */
  Trail rare(SplittableRandom random) {
    int chosen = random.nextInt(size);
    for (int i = random.nextInt(RIVALS); i > 0; i--) {
      int rival = random.nextInt(size);
      chosen = visits[rival] < visits[chosen] ? rival : chosen;
    }
    return random.nextBoolean() ? recent[chosen] : shortest[chosen];
  }

  /**
   * Where to go on from: the least visited of a few landmarks, among which the newest are the
   * likeliest.
   */
  Trail choose(SplittableRandom random) {
    int chosen = random.nextInt(size);
    for (int i = 1; i < RIVALS; i++) {
      int rival = size - 1 - random.nextInt(1 + ((size - 1) >> (2 * random.nextInt(4))));
      chosen = wear(rival) < wear(chosen) ? rival : chosen;
    }
    Trail way = random.nextInt(4) == 0 ? recent[chosen] : shortest[chosen];
    returns[chosen] += 1 + way.length / LONG_WAY;
    return way;
  }
}
