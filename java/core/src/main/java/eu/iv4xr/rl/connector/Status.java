package eu.iv4xr.rl.connector;

/** What a reply holds. */
public enum Status {
  /** Columns, and perhaps a tail. */
  TRANSITION(0),
  VALUE(1),
  ERROR(2);

  public final int code;

  Status(int code) {
    this.code = code;
  }
}
