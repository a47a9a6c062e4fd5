package eu.iv4xr.rl.environment.text;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.SafeToShare;
import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.reflect.Reflection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * A conversation in the UserRL convention. An action is free text: {@code [action] ...} asks,
 * {@code [answer] ...} is scored and {@code [finish]} ends. A gym supplies its tasks and four
 * methods of a task. One that keeps state of its own also extends {@link #reset} and {@link
 * #snapshot}.
 *
 * @param <T> a task, with its hidden answer
 */
// The JSON library's static fields are constants and caches.
@SafeToShare("com.fasterxml.jackson.*")
public abstract class TextGym<T> extends RLEnvironment<TextObservation, String> {
  /** In code points. */
  public static final int LONGEST_ACTION = 100_000;

  /** What stays the same for an episode, whose number counts from the latest seeded reset. */
  private record Episode<T>(long number, String id, T task, String description, String goal) {}

  private record Turn(
      String action, String feedback, long stepCount, double bestScore, double totalReward) {}

  private final TextConfig config;
  private final Tasks<T> tasks;
  private final TaskOrder order;
  private final Map<String, BiFunction<T, String, String>> questions = new LinkedHashMap<>();
  private Episode<T> episode;
  private Turn turn;

  protected TextGym(TextConfig config, Tasks<T> tasks) {
    super(TextObservation.space(), RLSpace.text(LONGEST_ACTION));
    this.config = config;
    this.tasks = tasks;
    order = new TaskOrder(config, tasks);
  }

  /** The situation and the rules, as the agent is told them. */
  protected abstract String description(T task);

  /** What the agent is to achieve. */
  protected abstract String goal(T task);

  /** The reply to {@code [action] text}. */
  protected abstract String onAction(T task, String text);

  /** The score of {@code [answer] text}. */
  protected abstract Verdict onAnswer(T task, String text);

  /** Has {@code [name] text} replied to, as {@code [action]} is. Call it in the constructor. */
  protected final void addPrefix(String name, BiFunction<T, String, String> handler) {
    String prefix = name.toLowerCase(Locale.ROOT);
    if (!prefix.matches("(?!(action|answer|finish)$)[\\p{L}\\p{N}_-]+")
        || questions.putIfAbsent(prefix, handler) != null) {
      throw new IllegalArgumentException(
          "the prefix '" + name + "' must be one word, without brackets, that is not yet in use");
    }
  }

  @Override
  public TextObservation reset(ResetOptions options) {
    long number = episode == null || options.seeded() ? 0 : episode.number + 1;
    String id = order.idOf(number, random());
    T task = tasks.get(id);
    episode = new Episode<>(number, id, task, description(task), goal(task));
    turn = new Turn("", usage(), 0, 0, 0);
    return observation();
  }

  @Override
  public final Step<TextObservation> step(String action) {
    String message = action.strip();
    int close = message.startsWith("[") ? message.indexOf(']') : -1;
    String prefix = close < 0 ? "" : message.substring(1, close).strip().toLowerCase(Locale.ROOT);
    String text = message.substring(close + 1).strip();
    if (prefix.equals("answer")) {
      Verdict verdict = onAnswer(episode.task, text);
      double best = Math.max(turn.bestScore, verdict.score());
      double reward = config.reward(best - turn.bestScore, turn.stepCount + 1);
      return advance(message, verdict.feedback(), best, reward, best >= config.successThreshold());
    }
    return advance(message, reply(prefix, text), turn.bestScore, 0, prefix.equals("finish"));
  }

  private String reply(String prefix, String text) {
    return switch (prefix) {
      case "action" -> onAction(episode.task, text);
      case "finish" -> "You have ended the conversation.";
      default ->
          questions.containsKey(prefix)
              ? questions.get(prefix).apply(episode.task, text)
              : "That has no known prefix. " + usage();
    };
  }

  private String usage() {
    StringBuilder usage = new StringBuilder("Start each message with [action], ");
    questions.keySet().forEach(prefix -> usage.append('[').append(prefix).append("], "));
    return usage.append("[answer] or [finish].").toString();
  }

  private Step<TextObservation> advance(
      String action, String feedback, double bestScore, double reward, boolean terminated) {
    Objects.requireNonNull(feedback, "a handler returned null");
    turn = new Turn(action, feedback, turn.stepCount + 1, bestScore, turn.totalReward + reward);
    return new Step<>(observation(), reward, terminated);
  }

  private TextObservation observation() {
    return new TextObservation(
        episode.description, episode.goal, turn.feedback, turn.stepCount, turn.bestScore);
  }

  @Override
  public Map<String, ?> info() {
    return Map.of("data_id", episode.id, "total_reward", turn.totalReward);
  }

  @Override
  public final int maxEpisodeSteps() {
    return config.maxSteps();
  }

  /**
   * @throws IllegalStateException if a subclass shows signs of state, but does not extend this
   */
  @Override
  public Snapshot snapshot() {
    requireStateSaved();
    Episode<T> savedEpisode = episode;
    Turn savedTurn = turn;
    return () -> {
      episode = savedEpisode;
      turn = savedTurn;
    };
  }

  /** A replay would not do instead: it would move on in a list of tasks, and ask a model again. */
  private void requireStateSaved() {
    Class<?> type = getClass();
    if (!Reflection.overrides(type, TextGym.class, "snapshot")
        && (Reflection.overrides(type, TextGym.class, "reset", ResetOptions.class)
            || Reflection.addsAssignableField(type, TextGym.class))) {
      throw new IllegalStateException(
          type.getName()
              + " extends reset or has a field that is not final, so a snapshot could miss its"
              + " state. Override snapshot(): save that state along with super.snapshot()");
    }
  }

  /** The task as the agent is told it, and after a step the latest exchange instead. */
  @Override
  public String renderText() {
    return turn.stepCount == 0
        ? episode.description + "\n" + episode.goal + "\n" + turn.feedback + "\n"
        : "> " + turn.action + "\n" + turn.feedback + "\n";
  }
}
