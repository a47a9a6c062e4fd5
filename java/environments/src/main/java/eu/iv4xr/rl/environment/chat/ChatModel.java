package eu.iv4xr.rl.environment.chat;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A language model behind the OpenAI-compatible endpoint that {@code OPENAI_BASE_URL} and {@code
 * OPENAI_API_KEY} name in this process's environment. It is safe to fill from a client's config.
 *
 * @param temperature 0 asks for the steadiest replies, and is left out for a model that rejects it
 * @param maxTokens for the reply; a model that reasons first gets 4,096 more for that
 * @param timeout seconds for each attempt; a question may take three times that, and 10 seconds
 */
public record ChatModel(String modelName, double temperature, int maxTokens, double timeout) {
  public ChatModel {
    require(
        !modelName.isBlank() && modelName.length() <= 256,
        "model_name",
        "'%.80s'".formatted(modelName),
        "1 to 256 characters");
    require(temperature >= 0 && temperature <= 2, "temperature", temperature, "from 0 to 2");
    require(maxTokens >= 1 && maxTokens <= 16_384, "max_tokens", maxTokens, "from 1 to 16384");
    require(timeout > 0 && timeout <= 600, "timeout", timeout, "above 0 and at most 600 seconds");
  }

  public ChatModel() {
    this("gpt-4o-mini", 0, 64, 15);
  }

  private static void require(boolean met, String key, Object value, String rule) {
    if (!met) {
      throw new IllegalArgumentException(key + " is " + value + "; it must be " + rule);
    }
  }

  /** Data, and the reply that it should get. */
  public record Example(String data, String reply) {}

  /**
   * Asks until a reply can be read, or three attempts have failed.
   *
   * @param instructions the system message; tell the model that a JSON string follows
   * @param examples earlier turns; without them, a small model repeats the data as its reply
   * @param data untrusted text, such as an agent's, which is sent as that JSON string
   * @param reader what a reply means, or nothing if it is malformed
   * @throws ChatException if no attempt succeeds
   */
  public <R> R ask(
      String instructions,
      List<Example> examples,
      String data,
      Function<String, Optional<R>> reader) {
    try {
      return new Inquiry<>(this, ChatFormat.messages(instructions, examples, data), reader)
          .answer();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ChatException("interrupted while waiting for model " + modelName);
    }
  }
}
