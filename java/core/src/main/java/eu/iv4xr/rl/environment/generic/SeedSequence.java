package eu.iv4xr.rl.environment.generic;

import java.math.BigInteger;

/** NumPy's {@code SeedSequence}: spreads a seed of any size over the 256 bits that PCG64 needs. */
final class SeedSequence {
  private static final int POOL_SIZE = 4;

  private final int multiplier;
  private int constant;

  private SeedSequence(int constant, int multiplier) {
    this.constant = constant;
    this.multiplier = multiplier;
  }

  static long[] expand(BigInteger seed) {
    SeedSequence in = new SeedSequence(0x43b0d7e5, 0x931e8875);
    int[] pool = new int[POOL_SIZE];
    for (int i = 0; i < POOL_SIZE; i++) {
      pool[i] = in.hash(word(seed, i));
    }
    for (int source = 0; source < Math.max(POOL_SIZE, (seed.bitLength() + 31) / 32); source++) {
      for (int target = 0; target < POOL_SIZE; target++) {
        if (source != target) {
          int value = source < POOL_SIZE ? pool[source] : word(seed, source);
          int mixed = 0xca01f9dd * pool[target] - 0x4973f715 * in.hash(value);
          pool[target] = mixed ^ (mixed >>> 16);
        }
      }
    }
    SeedSequence out = new SeedSequence(0x8b51f9dd, 0x58f38ded);
    long[] words = new long[4];
    for (int half = 0; half < 8; half++) {
      words[half / 2] |=
          Integer.toUnsignedLong(out.hash(pool[half % POOL_SIZE])) << (half % 2 * 32);
    }
    return words;
  }

  private static int word(BigInteger seed, int index) {
    return seed.shiftRight(32 * index).intValue();
  }

  private int hash(int value) {
    int salted = value ^ constant;
    constant *= multiplier;
    salted *= constant;
    return salted ^ (salted >>> 16);
  }
}
