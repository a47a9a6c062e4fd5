package eu.iv4xr.rl.environment.chat;

import java.net.http.HttpResponse;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** One question to a model, with its attempts and the pauses between them. */
final class Inquiry<R> {
  private static final int MOST_FAILURES = 3;
  private static final double FIRST_PAUSE_SECONDS = 0.25;
  private static final double LONGEST_PAUSE_SECONDS = 4;

  /** With the default timeout, an inquiry so ends within the 60 seconds that a client waits. */
  private static final double SPARE_SECONDS = 10;

  private final ChatEndpoint endpoint = ChatEndpoint.shared();
  private final long started = System.nanoTime();
  private final Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
  private final ChatModel model;
  private final List<Map<String, String>> messages;
  private final Function<String, Optional<R>> reader;

  /** An answer, or else a failure. */
  private record Outcome<R>(R answer, Failure failure) {}

  Inquiry(
      ChatModel model, List<Map<String, String>> messages, Function<String, Optional<R>> reader) {
    this.model = model;
    this.messages = messages;
    this.reader = reader;
  }

  /** An attempt that reveals a quirk, or that is told when to come back, is not held against it. */
  R answer() throws InterruptedException {
    quirks.addAll(endpoint.quirksOf(model.modelName()));
    int failures = 0;
    for (int attempt = 1; ; attempt++) {
      Outcome<R> outcome = attempt();
      Failure failure = outcome.failure;
      if (failure == null) {
        endpoint.remember(model.modelName(), quirks);
        return outcome.answer;
      } else if (quirks.addAll(failure.quirks())) {
        continue;
      } else if (!failure.passing()
          || (failure.retryAfter().isEmpty() && ++failures == MOST_FAILURES)) {
        throw givenUp(attempt, failure.message());
      }
      double pause = failure.retryAfter().orElse(0.0) + backOff(attempt);
      if (pause >= secondsLeft()) {
        throw givenUp(
            attempt,
            failure.message()
                + "; there is no time to try again, and the config's timeout gives more");
      }
      TimeUnit.NANOSECONDS.sleep(nanos(pause));
    }
  }

  private double secondsLeft() {
    return MOST_FAILURES * model.timeout() + SPARE_SECONDS - (System.nanoTime() - started) / 1e9;
  }

  /** Doubles each time, with jitter so that the instances of a batch do not all return at once. */
  private static double backOff(int attempt) {
    double seconds = Math.min(Math.scalb(FIRST_PAUSE_SECONDS, attempt - 1), LONGEST_PAUSE_SECONDS);
    return seconds * ThreadLocalRandom.current().nextDouble(1, 2);
  }

  private static long nanos(double seconds) {
    return (long) (seconds * 1e9);
  }

  private ChatException givenUp(int attempt, String why) {
    return new ChatException(
        "model %s at %s failed on attempt %d: %s"
            .formatted(model.modelName(), endpoint.host(), attempt, why));
  }

  private Outcome<R> attempt() throws InterruptedException {
    // HttpRequest's own timeout ends with the headers, and a body can stall too.
    Future<HttpResponse<String>> pending =
        endpoint.post(ChatFormat.request(model, quirks, messages));
    double seconds = Math.min(model.timeout(), Math.max(1, Math.floor(secondsLeft())));
    try {
      HttpResponse<String> response = pending.get(nanos(seconds), TimeUnit.NANOSECONDS);
      return response.statusCode() == 200
          ? read(response.body())
          : new Outcome<>(null, Failure.of(response, endpoint));
    } catch (TimeoutException e) {
      return failed("no reply within " + seconds + " s; the config's timeout raises that");
    } catch (ExecutionException e) {
      return failed(endpoint.quote(e.getMessage()) + "; check OPENAI_BASE_URL");
    } finally {
      pending.cancel(true);
    }
  }

  private Outcome<R> read(String body) {
    ChatFormat.Reply reply = ChatFormat.reply(body).orElse(null);
    if (reply == null) {
      return failed("its reply is not a chat completion: " + endpoint.quoteBody(body));
    }
    Optional<R> answer = reply.words().isEmpty() ? Optional.empty() : reader.apply(reply.words());
    if (answer.isPresent()) {
      return new Outcome<>(answer.get(), null);
    } else if (reply.cutShort()) {
      String message = "it ran out of tokens before it had replied; raise max_tokens";
      return new Outcome<>(
          null, new Failure(message, true, Optional.empty(), Set.of(Quirk.REASONING)));
    } else if (!reply.refusal().isEmpty()) {
      return failed("it refused to reply: " + endpoint.quote(reply.refusal()));
    }
    return failed(
        "its reply '%s' is not in the form asked for; try another model_name"
            .formatted(endpoint.quote(reply.words())));
  }

  private Outcome<R> failed(String message) {
    return new Outcome<>(null, Failure.passing(message));
  }
}
