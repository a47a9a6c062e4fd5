package eu.iv4xr.rl.environment.chat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The JSON of OpenAI's chat completions. */
final class ChatFormat {
  private static final String START_OF_THOUGHT = "<think>";
  private static final String END_OF_THOUGHT = "</think>";
  private static final Pattern FENCED = Pattern.compile("(?s)```(?:\\w*+\\h*+\\R)?(.*)```");
  private static final Pattern UNSUPPORTED =
      Pattern.compile("(?i)unsupported|not support|deprecated");
  private static final int REASONING_TOKENS = 4096;

  /**
   * @param words without any reasoning before them or code fence around them; perhaps empty
   * @param refusal why the model or a filter gave no words, if that is said
   * @param cutShort whether the limit on tokens ended it
   */
  record Reply(String words, String refusal, boolean cutShort) {}

  private ChatFormat() {}

  static List<Map<String, String>> messages(
      String instructions, List<ChatModel.Example> examples, String data) {
    List<Map<String, String>> messages = new ArrayList<>();
    messages.add(message("system", instructions));
    for (ChatModel.Example example : examples) {
      messages.add(message("user", quoted(example.data())));
      messages.add(message("assistant", example.reply()));
    }
    messages.add(message("user", quoted(data)));
    return messages;
  }

  static String request(ChatModel model, Set<Quirk> quirks, List<Map<String, String>> messages) {
    Map<String, Object> request = new LinkedHashMap<>();
    request.put("model", model.modelName());
    // Such a model samples at 1. Any other temperature was chosen, so its rejection must be heard.
    boolean dispensable = model.temperature() == 0 || model.temperature() == 1;
    if (!(dispensable && quirks.contains(Quirk.NO_TEMPERATURE))) {
      request.put("temperature", model.temperature());
    }
    request.put(
        quirks.contains(Quirk.MAX_COMPLETION_TOKENS) ? "max_completion_tokens" : "max_tokens",
        model.maxTokens() + (quirks.contains(Quirk.REASONING) ? REASONING_TOKENS : 0));
    request.put("messages", messages);
    return json(request);
  }

  /** It goes by the message, since gateways pass that on but not the error's other fields. */
  static Set<Quirk> quirksInError(String body) {
    if (!UNSUPPORTED.matcher(body).find()) {
      return Set.of();
    } else if (body.contains("max_completion_tokens")) {
      return Set.of(Quirk.MAX_COMPLETION_TOKENS, Quirk.REASONING);
    }
    return body.contains("temperature") ? Set.of(Quirk.NO_TEMPERATURE) : Set.of();
  }

  private static Map<String, String> message(String role, String content) {
    return Map.of("role", role, "content", content);
  }

  /** A server turns a bare {@code <|im_end|>} or {@code [INST]} into its template's own token. */
  private static String quoted(String data) {
    return json(data).replace("<", "\\u003c").replace("[", "\\u005b");
  }

  /** Empty if the body is not a chat completion. */
  static Optional<Reply> reply(String body) {
    if (decoded(body) instanceof Map<?, ?> completion
        && completion.get("choices") instanceof List<?> choices
        && !choices.isEmpty()
        && choices.get(0) instanceof Map<?, ?> choice
        && choice.get("message") instanceof Map<?, ?> message) {
      Object ending = choice.get("finish_reason");
      String filtered = "content_filter".equals(ending) ? "a content filter stopped it" : "";
      return Optional.of(
          new Reply(
              words(text(message.get("content"))),
              Objects.toString(message.get("refusal"), filtered),
              "length".equals(ending)));
    }
    return Optional.empty();
  }

  /** Content is text, null, or a list of parts, of which those of other types hold reasoning. */
  private static String text(Object content) {
    if (content instanceof List<?> parts) {
      return parts.stream().map(ChatFormat::text).collect(Collectors.joining());
    } else if (content instanceof Map<?, ?> part && "text".equals(part.get("type"))) {
      return text(part.get("text"));
    }
    return content instanceof String text ? text : "";
  }

  private static String words(String content) {
    int thought = content.lastIndexOf(END_OF_THOUGHT);
    String words = content.substring(thought < 0 ? 0 : thought + END_OF_THOUGHT.length()).strip();
    if (words.startsWith(START_OF_THOUGHT)) {
      return "";
    }
    Matcher fenced = FENCED.matcher(words);
    return fenced.matches() ? fenced.group(1).strip() : words;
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
