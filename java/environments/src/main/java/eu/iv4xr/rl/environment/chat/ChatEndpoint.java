package eu.iv4xr.rl.environment.chat;

import eu.iv4xr.rl.environment.generic.SafeToShare;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

/**
 * The endpoint that the server's environment names, its key, and the one HTTP client of the JVM.
 * Nothing here comes from config, so no client can send the key elsewhere.
 */
@SafeToShare
final class ChatEndpoint {
  private static final String OPENAI = "https://api.openai.com/v1";
  private static final int THREADS = 2;
  private static final int LONGEST_QUOTE = 300;
  private static final int MOST_MODELS = 1000;

  private static ChatEndpoint shared;

  private final HttpRequest.Builder template;
  private final String host;
  private final String query;
  private final String key;
  private final HttpClient client;
  private final Map<String, Set<Quirk>> quirksByModel = new HashMap<>();

  private ChatEndpoint(String base, String key) {
    if (base.isEmpty() && key.isEmpty()) {
      throw new ChatException(
          "no model to ask: set OPENAI_API_KEY, OPENAI_BASE_URL or both in the environment of the"
              + " process that starts the Java server");
    }
    // The JDK's own errors for these two would quote the values.
    if (!key.matches("[!-~]*")) {
      throw new ChatException(
          "OPENAI_API_KEY holds a space, a line break or a non-ASCII character");
    }
    try {
      URI uri = completions(base.isEmpty() ? OPENAI : base);
      query = Objects.toString(uri.getRawQuery(), "");
      template = HttpRequest.newBuilder(uri).header("Content-Type", "application/json");
      host = uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
    } catch (IllegalArgumentException e) {
      throw new ChatException("OPENAI_BASE_URL must be a URL such as http://127.0.0.1:8000/v1");
    }
    if (!key.isEmpty()) {
      template.header("Authorization", "Bearer " + key);
      // Azure's versioned API reads only this header.
      if (query.matches("(.*&)?api-version=.*")) {
        template.header("api-key", key);
      }
    }
    this.key = key;
    client =
        HttpClient.newBuilder()
            // Several local servers mistake an offer of HTTP/2 for a WebSocket upgrade.
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            // These threads never wait for a reply. By default there would be one a request.
            .executor(Executors.newFixedThreadPool(THREADS, ChatEndpoint::daemon))
            .build();
  }

  /** The path grows, unless it is whole already, as Azure's portal gives it. A query stays. */
  private static URI completions(String base) {
    String[] parts = base.replaceFirst("#.*", "").split("(?=\\?)", 2);
    String path = parts[0].replaceFirst("(/chat/completions)?/*$", "/chat/completions");
    return URI.create(parts.length == 1 ? path : path + parts[1]);
  }

  /** Made at the first question, so that an environment opens and resets without a model. */
  static synchronized ChatEndpoint shared() {
    if (shared == null) {
      shared = new ChatEndpoint(variable("OPENAI_BASE_URL"), variable("OPENAI_API_KEY"));
    }
    return shared;
  }

  private static String variable(String name) {
    return Objects.toString(System.getenv(name), "").strip();
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "iv4xrl-chat");
    thread.setDaemon(true);
    return thread;
  }

  CompletableFuture<HttpResponse<String>> post(String json) {
    return client.sendAsync(
        template.copy().POST(HttpRequest.BodyPublishers.ofString(json)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  synchronized Set<Quirk> quirksOf(String model) {
    return quirksByModel.getOrDefault(model, Set.of());
  }

  /** Keeps the quirks that a model has answered with, so that later questions take one request. */
  synchronized void remember(String model, Set<Quirk> quirks) {
    if (quirksByModel.size() == MOST_MODELS) {
      quirksByModel.clear();
    }
    quirksByModel.put(model, Set.copyOf(quirks));
  }

  /** The host and port alone: the rest of a URL can hold a secret. */
  String host() {
    return host;
  }

  String quoteBody(String body) {
    return quote(String.valueOf(ChatFormat.decoded(body)));
  }

  /** Text from the endpoint, made fit for an error message. */
  String quote(String text) {
    String safe = key.isEmpty() ? text : text.replace(key, "[key]");
    safe = query.isEmpty() ? safe : safe.replace(query, "[query]");
    return safe.length() > LONGEST_QUOTE ? safe.substring(0, LONGEST_QUOTE) + "..." : safe;
  }
}
