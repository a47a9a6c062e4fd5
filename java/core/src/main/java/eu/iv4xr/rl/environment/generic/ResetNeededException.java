package eu.iv4xr.rl.environment.generic;

/** A step was asked of an environment that has no episode under way. */
public final class ResetNeededException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  public ResetNeededException(String message) {
    super(message);
  }
}
