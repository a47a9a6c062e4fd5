package eu.iv4xr.rl.environment.krazy;

/** The tile ids. They are plain bytes because boards and observations are arrays of them. */
final class Tile {
  static final byte UNSEEN = 0;
  static final byte FLOOR = 1;
  static final byte GOAL = 2;
  static final byte AGENT = 3;
  static final byte TRANSPORTER = 4;
  static final byte DEATH = 7;
  static final byte ICE = 8;
  static final byte ENERGY = 9;

  /** Ids 5 and 6 are unused, but their colours take part in a permutation. */
  static final int KINDS = 10;

  private Tile() {}

  /** Each id's usual colour, as 0xRRGGBB. */
  static int[] colours() {
    return new int[] {
      0x000000, 0xFFFFFF, 0xFFDF00, 0x0000FF, 0xFF8C00, 0xC0C0C0, 0xFF00FF, 0xFF0000, 0x4B0082,
      0x00FF00
    };
  }

  /** A question mark for an id that no board holds. */
  static char symbol(int id) {
    return id >= 0 && id < KINDS ? "?.GAT??X~E".charAt(id) : '?';
  }
}
