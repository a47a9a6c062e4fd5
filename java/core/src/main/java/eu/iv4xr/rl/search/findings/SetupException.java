package eu.iv4xr.rl.search.findings;

/** The environment cannot run here at all, as when a class is missing. That is no finding. */
public final class SetupException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SetupException(String message, Throwable cause) {
    super(message, cause);
  }
}
