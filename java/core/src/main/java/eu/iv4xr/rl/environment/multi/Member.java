package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.generic.Field;
import eu.iv4xr.rl.environment.generic.ProductSpace;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.lang.reflect.Array;
import java.util.List;

/** Where one agent stands in an episode, and what the present step has given it. */
final class Member {
  enum Presence {
    WAITING("has not joined"),
    PRESENT("has already joined"),
    GONE("has left this episode");

    private final String phrase;

    Presence(String phrase) {
      this.phrase = phrase;
    }
  }

  final String name;

  /** The number of flags in its mask; 0 if it has none. */
  final int maskLength;

  private final RLSpace<?> observationSpace;

  Presence presence = Presence.WAITING;
  double reward;
  boolean terminated;
  boolean truncated;

  Member(Agent<?, ?> agent) {
    name = agent.name();
    observationSpace = agent.observationSpace();
    maskLength = agent.masked() ? Masks.length(agent) : 0;
  }

  /** An agent that this step ended is still present, so that it learns of its end. */
  boolean isPresent() {
    return presence == Presence.PRESENT;
  }

  boolean isActive() {
    return isPresent() && !terminated && !truncated;
  }

  void beginEpisode() {
    beginStep();
    presence = Presence.PRESENT;
  }

  void beginStep() {
    if (terminated || truncated) {
      presence = Presence.GONE;
    }
    reward = 0;
    terminated = false;
    truncated = false;
  }

  /** A copy of an observation that survives the reuse of its arrays. */
  @SuppressWarnings("unchecked")
  <O> O keep(O observation) {
    return copy((RLSpace<O>) observationSpace, observation);
  }

  @SuppressWarnings("unchecked")
  private static <T> T copy(RLSpace<T> space, T value) {
    if (value != null && value.getClass().isArray()) {
      int length = Array.getLength(value);
      Object copy = Array.newInstance(value.getClass().getComponentType(), length);
      System.arraycopy(value, 0, copy, 0, length);
      return (T) copy;
    }
    if (value != null && space instanceof ProductSpace<T> product && product.hasArity(value)) {
      List<Field<T, ?>> fields = product.fields();
      return product.assembler().apply(fields.stream().map(f -> copyPart(f, value)).toArray());
    }
    return value;
  }

  private static <T, V> Object copyPart(Field<T, V> field, T whole) {
    return copy(field.space(), field.getter().apply(whole));
  }

  Member require(Presence wanted, String call) {
    if (presence != wanted) {
      throw new IllegalStateException(
          "%s(\"%s\") is not possible: that agent %s".formatted(call, name, presence.phrase));
    }
    return this;
  }
}
