package bench.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Purchase {
  public enum Status {
    OPEN,
    ORDERED,
    PAID,
    SHIPPED,
    DELIVERED,
    CLOSED
  }

  /** Spring Data would take 0 for a row that is yet to be inserted. */
  static final int ONLY = 1;

  @Id int id = ONLY;
  Status status = Status.OPEN;
  int items;
  boolean coupon;
  int paid;
  int refunded;
}
