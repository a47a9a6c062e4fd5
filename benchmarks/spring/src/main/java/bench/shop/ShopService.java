package bench.shop;

import bench.shop.Purchase.Status;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** One customer's purchase. A request that does not fit its status is ignored. */
@Service
@Transactional
public class ShopService {
  public enum Request {
    ADD_ITEM,
    REMOVE_ITEM,
    APPLY_COUPON,
    REMOVE_COUPON,
    CHECK_OUT,
    PAY,
    SHIP,
    DELIVER,
    RETURN,
    CANCEL,
    START_AGAIN
  }

  private static final int PRICE = 100;
  private static final int DISCOUNT = 10;

  private final Purchases purchases;

  public ShopService(Purchases purchases) {
    this.purchases = purchases;
  }

  public Purchase open() {
    return purchases.save(new Purchase());
  }

  public Purchase handle(Request request) {
    if (request == Request.START_AGAIN) {
      return open();
    }
    Purchase purchase = purchases.findById(Purchase.ONLY).orElseThrow();
    if (request == Request.CANCEL && purchase.status.compareTo(Status.SHIPPED) < 0) {
      purchase.refunded = purchase.paid;
      purchase.status = Status.CLOSED;
    } else if (purchase.status == Status.OPEN) {
      edit(purchase, request);
    } else {
      advance(purchase, request);
    }
    return purchase;
  }

  private static void edit(Purchase purchase, Request request) {
    switch (request) {
      case ADD_ITEM -> purchase.items++;
      case REMOVE_ITEM -> purchase.items = Math.max(0, purchase.items - 1);
      case APPLY_COUPON -> purchase.coupon = true;
      case REMOVE_COUPON -> purchase.coupon = false;
      case CHECK_OUT -> purchase.status = purchase.items > 0 ? Status.ORDERED : Status.OPEN;
      default -> {}
    }
  }

  private static void advance(Purchase purchase, Request request) {
    if (purchase.status == Status.ORDERED && request == Request.PAY) {
      purchase.paid = purchase.items * PRICE - (purchase.coupon ? DISCOUNT : 0);
      purchase.status = Status.PAID;
    } else if (purchase.status == Status.PAID && request == Request.SHIP) {
      purchase.status = Status.SHIPPED;
    } else if (purchase.status == Status.SHIPPED && request == Request.DELIVER) {
      purchase.status = Status.DELIVERED;
    } else if (purchase.status == Status.DELIVERED && request == Request.RETURN) {
      // The planted fault, seven steps deep: this forgets the coupon.
      purchase.refunded = purchase.items * PRICE;
      purchase.status = Status.CLOSED;
    }
  }
}
