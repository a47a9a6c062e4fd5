package eu.iv4xr.rl.environment.generic;

import java.util.Optional;

/**
 * Gives a reward its "before" only if the command has left that object as it was.
 *
 * <p>A class that cannot change is never searched. Any other state is compared with an imprint
 * taken before the command, on every step until successive states have proved to be separate
 * copies, and from then on only now and again.
 */
final class AliasGuard<W, C> implements RLReward.Meter<W, C> {
  private static final int PROOFS_NEEDED = 16;
  private static final int STEPS_BETWEEN_AUDITS = 1024;

  private final RLReward<W, C> reward;
  private Class<?> frozenClass;
  private int proofs;
  private int unauditedSteps;
  private W before;
  private Imprint imprint;

  AliasGuard(RLReward<W, C> reward) {
    this.reward = reward;
  }

  @Override
  public void before(W world) {
    before = world;
    imprint = null;
    if (world.getClass() != frozenClass
        && (proofs < PROOFS_NEEDED || ++unauditedSteps >= STEPS_BETWEEN_AUDITS)) {
      unauditedSteps = 0;
      if (Mutability.of(world.getClass()).frozen()) {
        frozenClass = world.getClass();
      } else {
        imprint = new Imprint(world);
      }
    }
  }

  @Override
  public double after(C command, W world) {
    if (imprint != null) {
      audit(world);
    } else if (world == before && !Mutability.of(world.getClass()).frozen()) {
      throw refusal("is the same object before and after the command");
    }
    return reward.reward(before, command, world);
  }

  private void audit(W after) {
    Optional<String> change = imprint.changeIn(new Imprint(before));
    if (change.isPresent()) {
      throw refusal("from before the command was changed by it (at: " + change.get() + ")");
    }
    proofs =
        after != before && imprint.isSeparateFrom(new Imprint(after))
            ? Math.min(proofs + 1, PROOFS_NEEDED)
            : 0;
  }

  private IllegalStateException refusal(String fault) {
    return new IllegalStateException(
        "the "
            + before.getClass().getSimpleName()
            + " "
            + fault
            + ", so the reward would not see a true earlier state. Return a copy, with its arrays"
            + " and lists copied too; or use RLReward.of(state -> ...) or"
            + " RLReward.changeIn(score), which need no copy");
  }
}
