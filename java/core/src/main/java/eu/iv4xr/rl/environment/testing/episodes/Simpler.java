package eu.iv4xr.rl.environment.testing.episodes;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What makes one plain action simpler than another, and ways to get there. */
final class Simpler {
  private static final int LONGEST_TEXT_TAKEN_APART = 32;

  private Simpler() {}

  /** Falls with the number of values, and with their distance from 0. */
  static double weight(Object plain) {
    if (plain instanceof List<?> items) {
      double sum = 0;
      for (Object item : items) {
        sum += weight(item);
      }
      return sum;
    } else if (plain instanceof String text) {
      return 1 + text.length() + text.replace("a", "").length() / 2.0;
    }
    double value = ((Number) plain).doubleValue();
    double digits = value == Math.rint(value) ? 0 : 1 + Float.toString((float) value).length();
    return 1 + Math.log1p(Math.abs(value)) + (value < 0 ? 0.01 : 0) + digits;
  }

  /** Values to try in place of a number or a text, the boldest first. */
  static List<Object> than(Object leaf) {
    Set<Object> others = new LinkedHashSet<>();
    if (leaf instanceof Long whole) {
      others.addAll(List.of(0L, 1L, 2L, Math.abs(whole)));
      for (long cut = whole / 2; cut != 0; cut /= 2) {
        others.add(whole - cut);
      }
      others.add(whole - 2L * Long.signum(whole));
    } else if (leaf instanceof Double real) {
      others.addAll(List.of(0.0, 1.0, Math.abs(real), Math.rint(real), Math.rint(real / 2)));
      for (double cut = Math.rint(real / 4); Math.abs(cut) >= 1; cut = Math.rint(cut / 2.5)) {
        others.add(Math.rint(real - cut));
      }
      for (int digits = 1; digits <= 4; digits++) {
        others.add(new BigDecimal(real).round(new MathContext(digits)).doubleValue());
      }
    } else {
      String text = (String) leaf;
      int half = text.length() / 2;
      others.addAll(List.of("", text.substring(0, half), text.substring(half)));
      for (int i = 0; i < Math.min(text.length(), LONGEST_TEXT_TAKEN_APART); i++) {
        others.add(text.substring(0, i) + text.substring(i + 1));
        others.add(text.substring(0, i) + 'a' + text.substring(i + 1));
      }
    }
    double weight = weight(leaf);
    others.removeIf(other -> weight(other) >= weight);
    return new ArrayList<>(others);
  }

  /** The numbers and texts in a value, in order. */
  static List<Object> leaves(Object plain) {
    List<Object> leaves = new ArrayList<>();
    map(
        plain,
        leaf -> {
          leaves.add(leaf);
          return leaf;
        });
    return leaves;
  }

  /** A copy in which each number and text has been through a function, in order. */
  static Object map(Object plain, UnaryOperator<Object> change) {
    if (!(plain instanceof List<?> items)) {
      return change.apply(plain);
    }
    List<Object> changed = new ArrayList<>(items.size());
    for (Object item : items) {
      changed.add(map(item, change));
    }
    return changed;
  }

  static Object withLeaf(Object plain, int index, Object leaf) {
    int[] next = {0};
    return map(plain, old -> next[0]++ == index ? leaf : old);
  }

  /** The value with one item less in one of its lists, in every way. */
  static List<Object> shorter(Object plain) {
    List<Object> others = new ArrayList<>();
    if (plain instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        List<Object> without = new ArrayList<>(items);
        without.remove(i);
        others.add(without);
        for (Object item : shorter(items.get(i))) {
          List<Object> changed = new ArrayList<>(items);
          changed.set(i, item);
          others.add(changed);
        }
      }
    }
    return others;
  }
}
