package eu.iv4xr.rl.environment.generic;

/** An action is outside its space. Nothing was stepped, and the episode goes on. */
public final class InvalidActionException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public InvalidActionException(String message) {
    super(message);
  }
}
