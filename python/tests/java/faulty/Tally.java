package faulty;

/** Its static field changes, but no episode depends on it. */
public class Tally extends Faulty {
  static int made;

  public Tally() {
    super(new Config());
    made++;
  }
}
