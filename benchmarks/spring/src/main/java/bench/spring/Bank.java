package bench.spring;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.Arrays;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Spring Boot with JPA and H2: choose the account that pays each bill. */
public final class Bank extends RLEnvironment<float[], Integer> {
  private static final int ACCOUNTS = 4;

  private final ConfigurableApplicationContext application;
  private final BankService service;

  public Bank() {
    super(RLSpace.box(0, 1000, ACCOUNTS), RLSpace.discrete(ACCOUNTS));
    application = SpringApplication.run(BankApplication.class);
    service = application.getBean(BankService.class);
  }

  @Override
  public float[] reset(ResetOptions options) {
    int[] balances = new int[ACCOUNTS];
    Arrays.setAll(balances, id -> random().integers(50, 150));
    service.open(balances);
    return observe();
  }

  @Override
  public Step<float[]> step(Integer action) {
    boolean paid = service.transfer(action, random().integers(ACCOUNTS), random().integers(1, 30));
    return new Step<>(observe(), paid ? 1 : 0, !paid);
  }

  private float[] observe() {
    List<Integer> balances = service.balances();
    float[] observation = new float[ACCOUNTS];
    for (int id = 0; id < ACCOUNTS; id++) {
      observation[id] = balances.get(id);
    }
    return observation;
  }

  @Override
  public int maxEpisodeSteps() {
    return 50;
  }

  @Override
  public void close() {
    application.close();
  }
}
