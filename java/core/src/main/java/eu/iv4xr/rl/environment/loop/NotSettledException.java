package eu.iv4xr.rl.environment.loop;

/** A real-time system did not come to rest before its deadline. */
public final class NotSettledException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  NotSettledException(String message) {
    super(message);
  }
}
