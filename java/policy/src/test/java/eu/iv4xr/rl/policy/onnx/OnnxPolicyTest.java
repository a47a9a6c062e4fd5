package eu.iv4xr.rl.policy.onnx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.cartpole.CartPole;
import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.grid.GridWorld;
import eu.iv4xr.rl.policy.Policy;
import eu.iv4xr.rl.policy.PolicyException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The file is what {@code iv4xrl train CartPole --steps 50000} gave, in format 1. Keep it. */
class OnnxPolicyTest {
  private static final Path FILE = Path.of("src/test/resources/cartpole.onnx");

  private final CartPole cartPole = new CartPole();
  private final Policy<float[], Integer> policy = OnnxPolicy.load(FILE, cartPole);

  @TempDir Path folder;

  @AfterEach
  void closePolicy() {
    policy.close();
  }

  private double play(int seed) {
    EnvironmentRunner<float[], Integer> runner = new EnvironmentRunner<>(new CartPole());
    float[] observation = runner.reset(seed);
    double total = 0;
    while (runner.phase() == EnvironmentRunner.Phase.RUNNING) {
      Step<float[]> step = runner.step(policy.act(observation));
      observation = step.observation();
      total += step.reward();
    }
    return total;
  }

  private static void assertFails(Class<? extends Exception> type, String words, Executable call) {
    String message = assertThrows(type, call).getMessage();
    assertTrue(message.contains(words), message);
  }

  @Test
  void theExportedPolicyScoresAtLeast475InEveryEpisode() {
    for (int seed = 0; seed < 20; seed++) {
      double total = play(seed);
      assertTrue(total >= 475, "seed " + seed + " scored " + total);
    }
  }

  @Test
  void threadsThatShareAPolicyGetTheirOwnActions() {
    float[][] leaning = {{0, 0, -0.2f, -1}, {0, 0, 0.2f, 1}};
    IntStream.range(0, 10_000)
        .parallel()
        .forEach(i -> assertEquals(i % 2, policy.act(leaning[i % 2])));
  }

  @Test
  void aPolicyTrainedWithoutMasksStillObeysOne() {
    float[] fallingRight = {0, 0, 0.2f, 1};
    assertEquals(0, policy.act(fallingRight, new boolean[] {true, false}));
    assertEquals(1, policy.act(fallingRight));
  }

  @Test
  void otherSpacesAreRefusedWithTheDifference() {
    RLSpace<Integer> actions = cartPole.actionSpace();
    assertFails(
        PolicyException.class,
        "the file has [observation], but Java has [observation[\"agent\"], observation[\"target\"]]",
        () -> OnnxPolicy.load(FILE, new GridWorld()));
    assertFails(
        PolicyException.class,
        "action is from 0 to 1 in the file, but from 0 to 2 in Java",
        () -> OnnxPolicy.load(FILE, cartPole.observationSpace(), RLSpace.discrete(3)));
    assertFails(
        PolicyException.class,
        "observation is Box([4], float32) in the file, but Box([4], float64) in Java",
        () -> OnnxPolicy.load(FILE, RLSpace.box(DType.FLOAT64, -1, 1, 4), actions));
    assertFails(
        PolicyException.class,
        "observation element 0 is from -4.8 to 4.8 in the file, but from -1.0 to 1.0 in Java",
        () -> OnnxPolicy.load(FILE, RLSpace.box(-1, 1, 4), actions));
    assertFails(
        PolicyException.class,
        "observation is a Text space",
        () -> OnnxPolicy.load(FILE, RLSpace.text(4), actions));
  }

  @Test
  void aBadObservationOrMaskIsNamedAndThePolicyGoesOn() {
    Class<IllegalArgumentException> bad = IllegalArgumentException.class;
    assertFails(bad, "it has 3 elements", () -> policy.act(new float[3]));
    assertFails(bad, "it is null", () -> policy.act(null));
    assertFails(bad, "element 1 is NaN", () -> policy.act(new float[] {0, Float.NaN, 0, 0}));
    assertFails(bad, "the mask has 3 flags", () -> policy.act(new float[4], new boolean[3]));
    assertEquals(1, policy.act(new float[] {0, 0, 1, 1}));
  }

  @Test
  void aClosedPolicyRefusesToAct() {
    policy.close();
    assertFails(IllegalStateException.class, "closed", () -> policy.act(new float[4]));
  }

  private void assertUnloadable(byte[] content, String words) throws IOException {
    Path file = Files.write(folder.resolve("policy.onnx"), content);
    assertFails(PolicyException.class, words, () -> OnnxPolicy.load(file, cartPole));
  }

  private static byte[] edited(String from, String to) throws IOException {
    String text = Files.readString(FILE, StandardCharsets.ISO_8859_1);
    assertTrue(text.contains(from));
    return text.replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
  }

  @Test
  void aFileThatIsNoPolicyIsRefusedWithTheCause() throws IOException {
    assertFails(
        PolicyException.class,
        "NoSuchFileException",
        () -> OnnxPolicy.load(folder.resolve("missing.onnx"), cartPole));
    assertUnloadable(new byte[0], "it is damaged");
    assertUnloadable(Arrays.copyOf(Files.readAllBytes(FILE), 5000), "it is damaged");
    assertUnloadable(edited("iv4xrl.format", "others.format"), "does not describe its spaces");
    assertUnloadable(
        edited("iv4xrl.action_space", "others.action_space"), "action_space is damaged");
  }

  @Test
  void aLaterFormatAsksForAnUpgrade() throws IOException {
    assertUnloadable(edited("format\022\0011", "format\022\0013"), "it has format 3");
  }
}
