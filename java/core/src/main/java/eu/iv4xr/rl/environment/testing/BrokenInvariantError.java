package eu.iv4xr.rl.environment.testing;

/** An {@link Invariant} does not hold. The message is its name; the cause, any assertion. */
public final class BrokenInvariantError extends AssertionError {
  private static final long serialVersionUID = 1;

  BrokenInvariantError(String invariant, AssertionError cause) {
    super(invariant, cause);
  }
}
