import eu.iv4xr.rl.environment.cartpole.CartPole;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.policy.Policy;
import eu.iv4xr.rl.policy.onnx.OnnxPolicy;
import java.nio.file.Path;

/** Plays CartPole with the exported file that its argument names. No Python runs. */
public class PlayExported {
  public static void main(String[] arguments) {
    CartPole cartPole = new CartPole();
    try (Policy<float[], Integer> policy = OnnxPolicy.load(Path.of(arguments[0]), cartPole);
        EnvironmentRunner<float[], Integer> runner = new EnvironmentRunner<>(cartPole)) {
      float[] observation = runner.reset(0);
      policy.reset();
      double total = 0;
      while (runner.phase() == EnvironmentRunner.Phase.RUNNING) {
        Step<float[]> step = runner.step(policy.act(observation));
        observation = step.observation();
        total += step.reward();
      }
      System.out.println("return " + total);
    }
  }
}
