package eu.iv4xr.rl.environment.testing;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import java.util.function.Function;
import java.util.function.Supplier;

/** Puts around each new environment what this JVM was started with. Mostly that is nothing. */
public final class Harness {
  private static volatile Function<Supplier<RLEnvironment<?, ?>>, RLEnvironment<?, ?>> measuring =
      Supplier::get;

  private Harness() {}

  /** For the coverage agent, which must be there before a constructor starts any thread. */
  public static void measureWith(
      Function<Supplier<RLEnvironment<?, ?>>, RLEnvironment<?, ?>> agent) {
    measuring = agent;
  }

  /** What {@link #make} gave, with no check of its invariants. */
  public static RLEnvironment<?, ?> withoutInvariants(RLEnvironment<?, ?> made) {
    return made instanceof Checked<?, ?> checked ? checked.wrapped().orElseThrow() : made;
  }

  /** A new environment whose invariants are checked, and whose coverage is measured if asked. */
  public static RLEnvironment<?, ?> make(Supplier<RLEnvironment<?, ?>> constructor) {
    return Checked.around(measuring.apply(constructor));
  }
}
