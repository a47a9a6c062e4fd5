package actors;

import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.policy.Policy;
import eu.iv4xr.rl.policy.onnx.OnnxPolicy;
import java.nio.file.Path;
import java.util.List;

public class OnnxActor extends Actor {
  public record Config(List<Object> observations, List<Object> actions, String file) {}

  private final Path file;

  public OnnxActor(Config config) {
    super(config.observations(), config.actions());
    file = Path.of(config.file());
  }

  @Override
  Policy<Object, Object> open(RLSpace<Object> observations, RLSpace<Object> actions) {
    return OnnxPolicy.load(file, observations, actions);
  }
}
