package actors;

import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.policy.Policy;
import eu.iv4xr.rl.policy.RemotePolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

public class RemoteActor extends Actor {
  public record Config(
      List<Object> observations, List<Object> actions, String address, String key, long millis) {}

  private final Config config;

  public RemoteActor(Config config) {
    super(config.observations(), config.actions());
    this.config = config;
  }

  @Override
  Policy<Object, Object> open(RLSpace<Object> observations, RLSpace<Object> actions) {
    RemotePolicy.Builder server =
        RemotePolicy.at(config.address()).timeout(Duration.ofMillis(config.millis()));
    return (config.key().isEmpty() ? server : server.key(Path.of(config.key())))
        .connect(observations, actions);
  }
}
