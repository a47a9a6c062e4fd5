package eu.iv4xr.rl.runtime.isolation;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One instance's unseeded chance. Each method that asks for some has a stream of its own, so that a
 * library's background thread or a table that is filled once cannot shift what a simulation draws.
 * A stream is SplitMix64, started from the seed and the method's name.
 */
public final class RandomStreams {
  private static final long GAMMA = 0x9e3779b97f4a7c15L;

  private final long seed;
  private final Map<String, AtomicLong> streams = new ConcurrentHashMap<>();

  RandomStreams(long seed) {
    this.seed = seed;
  }

  RandomStreams copy() {
    RandomStreams copy = new RandomStreams(seed);
    streams.forEach((site, stream) -> copy.streams.put(site, new AtomicLong(stream.get())));
    return copy;
  }

  long next(String site) {
    AtomicLong stream = streams.get(site);
    if (stream == null) {
      stream = streams.computeIfAbsent(site, key -> new AtomicLong(mix(seed + key.hashCode())));
    }
    return mix(stream.addAndGet(GAMMA));
  }

  private static long mix(long bits) {
    long mixed = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }
}
