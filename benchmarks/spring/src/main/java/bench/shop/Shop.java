package bench.shop;

import bench.shop.ShopService.Request;
import eu.iv4xr.rl.environment.derived.Spaces;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.Invariant;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Spring Boot with JPA and H2, for the search for bugs. */
public final class Shop extends RLEnvironment<Purchase.Status, Request> {
  private final ConfigurableApplicationContext application;
  private final ShopService service;
  private Purchase purchase;

  public Shop() {
    super(Spaces.discrete(Purchase.Status.class), Spaces.discrete(Request.class));
    application = SpringApplication.run(ShopApplication.class);
    service = application.getBean(ShopService.class);
  }

  @Invariant("no more is refunded than was paid")
  boolean refundIsCovered() {
    return purchase.refunded <= purchase.paid;
  }

  @Override
  public Purchase.Status reset(ResetOptions options) {
    purchase = service.open();
    return purchase.status;
  }

  @Override
  public Step<Purchase.Status> step(Request request) {
    purchase = service.handle(request);
    return new Step<>(purchase.status, 0, false);
  }

  @Override
  public void close() {
    application.close();
  }
}
