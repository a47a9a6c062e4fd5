package eu.iv4xr.rl.environment.chat;

import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.Set;

/**
 * Why an attempt failed.
 *
 * @param passing whether the same request could fare better
 * @param retryAfter the seconds that the endpoint asks to be left alone for
 * @param quirks what the reply suggests that the request should have allowed for
 */
record Failure(String message, boolean passing, Optional<Double> retryAfter, Set<Quirk> quirks) {
  private static final Set<Integer> PASSING = Set.of(408, 409, 429);

  static Failure passing(String message) {
    return new Failure(message, true, Optional.empty(), Set.of());
  }

  /** For any status but 200, by the rules of OpenAI's own client. */
  static Failure of(HttpResponse<String> response, ChatEndpoint endpoint) {
    int status = response.statusCode();
    if (status == 401 || status == 403) {
      // These bodies often quote a part of the key, which no search for the whole would find.
      String message = "HTTP " + status + "; check OPENAI_API_KEY";
      return new Failure(message, false, Optional.empty(), Set.of());
    }
    Optional<Double> wait = retryAfter(response.headers());
    return new Failure(
        "HTTP %d%s: %s"
            .formatted(
                status,
                wait.map(seconds -> ", retry after " + Math.round(seconds) + " s").orElse(""),
                endpoint.quoteBody(response.body())),
        response
            .headers()
            .firstValue("x-should-retry")
            .map(Boolean::valueOf)
            .orElse(status >= 500 || PASSING.contains(status)),
        wait,
        status == 400 ? ChatFormat.quirksInError(response.body()) : Set.of());
  }

  private static Optional<Double> retryAfter(HttpHeaders headers) {
    Optional<String> standard = headers.firstValue("Retry-After");
    return headers
        .firstValue("retry-after-ms")
        .flatMap(Failure::number)
        .map(millis -> millis / 1000)
        .or(() -> standard.flatMap(Failure::number))
        .or(() -> standard.flatMap(Failure::secondsUntil));
  }

  private static Optional<Double> number(String text) {
    return Optional.of(text).filter(each -> each.matches("\\d+(\\.\\d+)?")).map(Double::valueOf);
  }

  private static Optional<Double> secondsUntil(String date) {
    try {
      ZonedDateTime then = ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME);
      long millis = Duration.between(ZonedDateTime.now(then.getZone()), then).toMillis();
      return Optional.of(Math.max(0, millis / 1e3));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
