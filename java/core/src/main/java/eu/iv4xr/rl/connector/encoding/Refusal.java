package eu.iv4xr.rl.connector.encoding;

/**
 * A request that the server will not carry out. Its message is the whole story: no trace goes out.
 */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Refusal(String message) {
    super(message);
  }
}
