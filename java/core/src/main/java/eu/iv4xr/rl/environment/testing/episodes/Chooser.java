package eu.iv4xr.rl.environment.testing.episodes;

import eu.iv4xr.rl.environment.generic.TextSpace;

/** Decides each part of an action that is being drawn. */
public interface Chooser {
  /**
   * A place for an integer.
   *
   * @param id numbers the places of a space from 0
   * @param command whether it says what to do, rather than with what
   * @param firstFlag where its values begin in a mask
   */
  record Whole(int id, long low, long high, boolean command, int firstFlag) {
    /** How many values there are, or {@link Integer#MAX_VALUE} if there are more. */
    public int count() {
      long span = high - low;
      return span < 0 || span >= Integer.MAX_VALUE ? Integer.MAX_VALUE : (int) span + 1;
    }

    public long clamp(long value) {
      return Math.max(low, Math.min(high, value));
    }
  }

  long whole(Whole place);

  /** A finite number. The bounds may be infinite. */
  double real(double low, double high);

  /** Any text, which is then cut or padded to fit. */
  String text(TextSpace space);

  /** The length of a list. */
  int length();
}
