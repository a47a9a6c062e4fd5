package eu.iv4xr.rl.environment.chat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * A language model behind the OpenAI-compatible endpoint that {@code OPENAI_BASE_URL} and {@code
 * OPENAI_API_KEY} name in this process's environment. It is safe to fill from a client's config.
 *
 * @param timeout seconds for each attempt, and the longest wait before the next
 */
public record ChatModel(String modelName, double temperature, int maxTokens, double timeout) {
  private static final int ATTEMPTS = 3;
  private static final double FIRST_PAUSE_SECONDS = 0.25;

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

  /** Three attempts at this timeout end within the 60 seconds that a client waits by default. */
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

  /** Why an attempt failed. */
  private static final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    /** Seconds to wait at least; infinite where another attempt would fare no better. */
    private final double retryAfter;

    Failure(String message, double retryAfter) {
      super(message);
      this.retryAfter = retryAfter;
    }
  }

  /**
   * Asks, up to three times, until a reply can be read.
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
    ChatEndpoint endpoint = ChatEndpoint.shared();
    String request = ChatFormat.request(this, instructions, examples, data);
    try {
      for (int attempt = 1; ; attempt++) {
        try {
          return read(endpoint, exchange(endpoint, request), reader);
        } catch (Failure failure) {
          if (attempt == ATTEMPTS || failure.retryAfter > timeout) {
            throw new ChatException(
                "model %s at %s failed on attempt %d: %s"
                    .formatted(modelName, endpoint.host(), attempt, failure.getMessage()));
          }
          pause(attempt, failure.retryAfter);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ChatException("interrupted while waiting for model " + modelName);
    }
  }

  /** Doubles each time, with jitter so that the instances of a batch do not all return at once. */
  private void pause(int attempt, double atLeast) throws InterruptedException {
    double backOff = FIRST_PAUSE_SECONDS * (1 << (attempt - 1));
    double seconds = atLeast + backOff * ThreadLocalRandom.current().nextDouble(1, 2);
    TimeUnit.NANOSECONDS.sleep((long) (Math.min(seconds, timeout) * 1e9));
  }

  private HttpResponse<String> exchange(ChatEndpoint endpoint, String request)
      throws Failure, InterruptedException {
    // HttpRequest's own timeout ends with the headers, and a body can stall too.
    Future<HttpResponse<String>> response = endpoint.post(request);
    try {
      return response.get((long) (timeout * 1e9), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw new Failure("no reply within " + timeout + " s; the config's timeout raises that", 0);
    } catch (ExecutionException e) {
      throw new Failure(endpoint.quote(e.getMessage()) + "; check OPENAI_BASE_URL", 0);
    } finally {
      response.cancel(true);
    }
  }

  private static <R> R read(
      ChatEndpoint endpoint, HttpResponse<String> response, Function<String, Optional<R>> reader)
      throws Failure {
    Optional<String> reply =
        response.statusCode() == 200 ? ChatFormat.reply(response.body()) : Optional.empty();
    return reply
        .orElseThrow(() -> refusal(endpoint, response))
        .transform(reader)
        .orElseThrow(
            () ->
                new Failure(
                    "its reply '%s' is not in the form asked for; try another model_name or more max_tokens"
                        .formatted(endpoint.quote(reply.get())),
                    0));
  }

  private static Failure refusal(ChatEndpoint endpoint, HttpResponse<String> response) {
    int status = response.statusCode();
    if (status == 401 || status == 403) {
      // These bodies often quote a part of the key, which no search for the whole would find.
      return new Failure("HTTP " + status + "; check OPENAI_API_KEY", Double.POSITIVE_INFINITY);
    }
    String body = endpoint.quote(String.valueOf(ChatFormat.decoded(response.body())));
    if (status == 200) {
      return new Failure("its reply is not a chat completion: " + body, 0);
    } else if (status != 408 && status != 429 && status < 500) {
      return new Failure("HTTP " + status + ": " + body, Double.POSITIVE_INFINITY);
    }
    Optional<String> wait =
        response
            .headers()
            .firstValue("Retry-After")
            .filter(s -> s.matches("\\d{1,9}(\\.\\d{1,9})?"));
    return new Failure(
        "HTTP " + status + wait.map(s -> ", retry after " + s + " s").orElse("") + ": " + body,
        wait.map(Double::valueOf).orElse(0.0));
  }
}
