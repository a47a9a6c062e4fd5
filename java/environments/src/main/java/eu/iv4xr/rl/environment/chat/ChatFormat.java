package eu.iv4xr.rl.environment.chat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JSON of OpenAI's chat completions. */
final class ChatFormat {
  private static final String END_OF_THOUGHT = "</think>";
  private static final Pattern FENCED = Pattern.compile("(?s)```(?:\\w*+\\h*+\\R)?(.*)```");

  private ChatFormat() {}

  static String request(
      ChatModel model, String instructions, List<ChatModel.Example> examples, String data) {
    List<Map<String, String>> messages = new ArrayList<>();
    messages.add(message("system", instructions));
    for (ChatModel.Example example : examples) {
      messages.add(message("user", quoted(example.data())));
      messages.add(message("assistant", example.reply()));
    }
    messages.add(message("user", quoted(data)));
    return json(
        Map.of(
            "model", model.modelName(),
            "temperature", model.temperature(),
            "max_tokens", model.maxTokens(),
            "messages", messages));
  }

  private static Map<String, String> message(String role, String content) {
    return Map.of("role", role, "content", content);
  }

  /** A server turns a bare {@code <|im_end|>} or {@code [INST]} into its template's own token. */
  private static String quoted(String data) {
    return json(data).replace("<", "\\u003c").replace("[", "\\u005b");
  }

  /** The model's words, without any reasoning before them or code fence around them. */
  static Optional<String> reply(String body) {
    if (decoded(body) instanceof Map<?, ?> completion
        && completion.get("choices") instanceof List<?> choices
        && !choices.isEmpty()
        && choices.get(0) instanceof Map<?, ?> choice
        && choice.get("message") instanceof Map<?, ?> message
        && message.get("content") instanceof String content) {
      int thought = content.lastIndexOf(END_OF_THOUGHT);
      String words = content.substring(thought < 0 ? 0 : thought + END_OF_THOUGHT.length()).strip();
      Matcher fenced = FENCED.matcher(words);
      return Optional.of(fenced.matches() ? fenced.group(1).strip() : words);
    }
    return Optional.empty();
  }

  /** A body's value, with its escapes undone; the body itself if it is not JSON. */
  static Object decoded(String body) {
    try {
      return JSON.std.anyFrom(body);
    } catch (IOException notJson) {
      return body;
    }
  }

  private static String json(Object value) {
    try {
      return JSON.std.asString(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
