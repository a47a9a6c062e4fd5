package eu.iv4xr.rl.environment.testing.episodes;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Makes a failing episode as short as it can, and then its arguments as small. */
public final class Shrinker {
  /** Plays episodes. */
  public interface Judge {
    /**
     * The actions that were taken up to the fault, or null if that fault did not come. An action
     * may be outside its space; the nearest inside is then taken.
     */
    Episode failing(Episode candidate);
  }

  private static final int LONGEST_SLIDING_CUT = 16;

  /** Random changes in a row that bring no shorter episode, for each of its steps. */
  private static final int PATIENCE = 3000;

  private final Judge judge;
  private final BooleanSupplier goOn;
  private final Consumer<Episode> listener;
  private Episode best;

  /**
   * @param goOn is asked before each replay
   * @param listener gets each improvement
   */
  public Shrinker(Episode failing, Judge judge, BooleanSupplier goOn, Consumer<Episode> listener) {
    this.best = failing;
    this.judge = judge;
    this.goOn = goOn;
    this.listener = listener;
  }

  /** Cuts out steps and lowers values, until no single change of either kind is left. */
  public Episode shrink() {
    Episode before;
    do {
      before = best;
      cutSteps();
      lowerEqualValues();
      for (int step = 0; step < best.length() && goOn.getAsBoolean(); step++) {
        simplify(step);
      }
    } while (!best.equals(before) && goOn.getAsBoolean());
    return best;
  }

  /**
   * Shrinks, and then wanders among other episodes that fail. A step can often go only together
   * with a change to another, as when indices shift, and no single cut finds that.
   *
   * @param draw gives a random action
   */
  public Episode shrinkFurther(Supplier<Object> draw, RandomGenerator random) {
    shrink();
    Episode here = best;
    int idle = 0;
    while (best.length() > 1 && idle++ < PATIENCE * best.length() && goOn.getAsBoolean()) {
      List<Object> actions = new ArrayList<>(here.actions());
      do {
        change(actions, draw, random);
      } while (random.nextBoolean());
      Episode failing = judge.failing(here.with(actions));
      if (failing == null || failing.length() > best.length() + 2) {
        continue;
      }
      if (failing.length() < best.length()) {
        keep(failing);
        cutSteps();
        here = best;
        idle = 0;
      } else if (failing.length() <= here.length() || random.nextInt(8) == 0) {
        here = failing;
      }
    }
    return shrink();
  }

  private static void change(List<Object> actions, Supplier<Object> draw, RandomGenerator random) {
    if (actions.isEmpty()) {
      return;
    }
    int at = random.nextInt(actions.size());
    Object other = actions.get(random.nextInt(actions.size()));
    switch (random.nextInt(8)) {
      case 0, 1 -> actions.remove(at);
      case 2 -> actions.set(at, random.nextBoolean() ? draw.get() : other);
      case 3 -> actions.add(at, random.nextBoolean() ? draw.get() : other);
      case 4 -> actions.add(random.nextInt(actions.size()), actions.remove(at));
      default -> {
        Object donor = random.nextBoolean() ? draw.get() : other;
        actions.set(at, withOneLeafChanged(actions.get(at), donor, random));
      }
    }
  }

  private static Object withOneLeafChanged(Object action, Object donor, RandomGenerator random) {
    List<Object> own = Simpler.leaves(action);
    List<Object> others = Simpler.leaves(donor);
    if (own.isEmpty()) {
      return donor;
    }
    int index = random.nextInt(own.size());
    if (own.get(index) instanceof Long whole && random.nextBoolean()) {
      return Simpler.withLeaf(action, index, whole + (random.nextBoolean() ? 1 : -1));
    }
    return index < others.size() ? Simpler.withLeaf(action, index, others.get(index)) : donor;
  }

  private void cutSteps() {
    int size = best.length() - 1;
    while (size > 0 && goOn.getAsBoolean()) {
      // The last action stays: without it, the episode is one that did not fail.
      for (int start = 0; start + size < best.length() && goOn.getAsBoolean(); ) {
        List<Object> actions = new ArrayList<>(best.actions());
        actions.subList(start, start + size).clear();
        if (!improves(actions)) {
          start += size <= LONGEST_SLIDING_CUT ? 1 : size;
        }
      }
      size = size > LONGEST_SLIDING_CUT ? Math.max(LONGEST_SLIDING_CUT, size / 2) : size - 1;
    }
  }

  /** A key that is put and then removed can shrink only in both steps at once. */
  private void lowerEqualValues() {
    Set<Object> seen = new HashSet<>();
    Set<Object> repeated = new LinkedHashSet<>();
    for (Object leaf : Simpler.leaves(best.actions())) {
      if (!seen.add(leaf)) {
        repeated.add(leaf);
      }
    }
    for (Object leaf : repeated) {
      lower(leaf, (from, to) -> replaced(from, to));
    }
  }

  @SuppressWarnings("unchecked")
  private List<Object> replaced(Object from, Object to) {
    return (List<Object>) Simpler.map(best.actions(), leaf -> leaf.equals(from) ? to : leaf);
  }

  private void simplify(int step) {
    Object original = best.actions().get(step);
    if (improves(withStep(step, List.of()))) {
      return;
    }
    for (Object shorter : Simpler.shorter(original)) {
      if (improves(withStep(step, shorter))) {
        return;
      }
    }
    List<Object> leaves = Simpler.leaves(original);
    int length = best.length();
    for (int i = 0; i < leaves.size() && best.length() == length; i++) {
      int index = i;
      Object action = best.actions().get(step);
      lower(leaves.get(i), (from, to) -> withStep(step, Simpler.withLeaf(action, index, to)));
    }
  }

  /** Lowers a value again and again, given the actions that each change of it would leave. */
  private void lower(Object leaf, BiFunction<Object, Object, List<Object>> changed) {
    int length = best.length();
    Object value = leaf;
    Iterator<Object> others = Simpler.than(value).iterator();
    while (others.hasNext() && best.length() == length && goOn.getAsBoolean()) {
      Object other = others.next();
      if (improves(changed.apply(value, other))) {
        value = other;
        others = Simpler.than(value).iterator();
      }
    }
  }

  private List<Object> withStep(int step, Object action) {
    List<Object> actions = new ArrayList<>(best.actions());
    actions.set(step, action);
    return actions;
  }

  private boolean improves(List<Object> actions) {
    Episode failing = goOn.getAsBoolean() ? judge.failing(best.with(actions)) : null;
    boolean better =
        failing != null
            && (failing.length() < best.length()
                || (failing.length() == best.length()
                    && Simpler.weight(failing.actions()) < Simpler.weight(best.actions())));
    if (better) {
      keep(failing);
    }
    return better;
  }

  private void keep(Episode better) {
    best = better;
    listener.accept(better);
  }
}
