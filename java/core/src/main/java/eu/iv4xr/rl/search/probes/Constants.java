package eu.iv4xr.rl.search.probes;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/** The numbers and texts in the code of the classes that have been probed so far. */
public final class Constants {
  private static final int LONGEST_TEXT = 200;

  private final Set<Object> known = new HashSet<>();
  private final List<Long> wholes = new ArrayList<>();
  private final List<Double> reals = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();

  /** Takes any constant of a class file, and keeps it if it could be part of an action. */
  synchronized void add(Object constant) {
    if (constant instanceof Integer || constant instanceof Long) {
      add(wholes, ((Number) constant).longValue());
    } else if (constant instanceof Number real && Double.isFinite(real.doubleValue())) {
      add(reals, real.doubleValue());
    } else if (constant instanceof String text && text.length() <= LONGEST_TEXT) {
      add(texts, text);
    }
  }

  private <T> void add(List<T> list, T value) {
    if (known.add(value)) {
      list.add(value);
    }
  }

  public synchronized long someWhole(RandomGenerator random) {
    return wholes.isEmpty() ? 0 : wholes.get(random.nextInt(wholes.size()));
  }

  public synchronized double someReal(RandomGenerator random) {
    return reals.isEmpty() || random.nextInt(4) == 0
        ? (double) someWhole(random)
        : reals.get(random.nextInt(reals.size()));
  }

  public synchronized String someText(RandomGenerator random) {
    return texts.isEmpty() ? "" : texts.get(random.nextInt(texts.size()));
  }
}
