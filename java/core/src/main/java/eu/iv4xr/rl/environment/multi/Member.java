package eu.iv4xr.rl.environment.multi;

import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.multi.Situation.View;
import java.util.Optional;
import java.util.function.Supplier;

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

  private final RLSpace<Object> observationSpace;
  private final Encoding encoding;
  private final boolean isLeaf;

  Presence presence = Presence.WAITING;
  double reward;
  boolean terminated;
  boolean truncated;

  Member(Agent<?, ?> agent) {
    name = agent.name();
    observationSpace = Encoding.widen(agent.observationSpace());
    encoding = Encoding.of(observationSpace);
    isLeaf = encoding.space() == observationSpace;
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

  /** This step's view, which survives the reuse of the observation for another agent. */
  @SuppressWarnings("unchecked")
  <O> View<O> view(O observation, Supplier<boolean[]> mask) {
    Object encoded;
    try {
      encoded = encoding.encode().apply(observation);
    } catch (RuntimeException e) {
      Optional<String> fault = observationSpace.whyOutside(observation, true);
      throw fault
          .<RuntimeException>map(
              why ->
                  new IllegalStateException(
                      "observe(\"%s\") gave an observation outside its space: %s"
                          .formatted(name, why)))
          .orElse(e);
    }
    O own = (O) (isLeaf ? encoded : Copies.typed(observation));
    return new View<>(own, mask.get(), reward, terminated, truncated, isLeaf ? null : encoded);
  }

  Member require(Presence wanted, String call) {
    if (presence != wanted) {
      throw new IllegalStateException(
          "%s(\"%s\") is not possible: that agent %s".formatted(call, name, presence.phrase));
    }
    return this;
  }
}
