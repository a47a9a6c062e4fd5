package eu.iv4xr.rl.environment.twentyquestions;

import eu.iv4xr.rl.environment.chat.ChatModel;
import eu.iv4xr.rl.environment.generic.SafeToShare;
import eu.iv4xr.rl.environment.text.Tasks;
import eu.iv4xr.rl.environment.text.TextConfig;
import eu.iv4xr.rl.environment.text.TextGym;
import eu.iv4xr.rl.environment.text.Verdict;
import java.nio.file.Path;

/**
 * Find a hidden thing by questions that a language model answers. The system property {@value
 * #TASKS_PROPERTY} names a task file to use in place of the bundled one.
 */
@SafeToShare
public final class TwentyQuestions extends TextGym<TwentyQuestions.Task> {
  /** The keys of {@link TextConfig} and of {@link ChatModel}. */
  public record Config(
      int maxSteps,
      double rewardScale,
      double stepPenalty,
      boolean normalizeRewards,
      double successThreshold,
      TextConfig.DataMode dataMode,
      Object dataSource,
      String modelName,
      double temperature,
      int maxTokens,
      double timeout) {
    public Config() {
      this(new TextConfig(), new ChatModel());
    }

    public Config(TextConfig rules, ChatModel model) {
      this(
          rules.maxSteps(),
          rules.rewardScale(),
          rules.stepPenalty(),
          rules.normalizeRewards(),
          rules.successThreshold(),
          rules.dataMode(),
          rules.dataSource(),
          model.modelName(),
          model.temperature(),
          model.maxTokens(),
          model.timeout());
    }

    TextConfig rules() {
      return new TextConfig(
          maxSteps,
          rewardScale,
          stepPenalty,
          normalizeRewards,
          successThreshold,
          dataMode,
          dataSource);
    }
  }

  public record Task(String thing) {
    public Task {
      // A guess is stripped too, and the very word must score without the model.
      thing = thing.strip();
      if (thing.isEmpty()) {
        throw new IllegalArgumentException("the task's 'thing' is empty");
      }
    }
  }

  private static final String TASKS_PROPERTY = "iv4xrl.twentyquestions.tasks";

  /** A longer one could overflow the model's context, and an agent's text must not be an error. */
  private static final int LONGEST_QUESTION = 1000;

  private static Tasks<Task> tasks;

  private final Judge judge;

  public TwentyQuestions() {
    this(new Config());
  }

  public TwentyQuestions(Config config) {
    super(config.rules(), tasks());
    judge =
        new Judge(
            new ChatModel(
                config.modelName(), config.temperature(), config.maxTokens(), config.timeout()));
  }

  /** Read once. In a static initializer, a broken file would be named to the first client only. */
  private static synchronized Tasks<Task> tasks() {
    if (tasks == null) {
      String file = System.getProperty(TASKS_PROPERTY);
      tasks =
          file == null
              ? Tasks.fromResource("things.json", Task.class)
              : Tasks.fromFile(Path.of(file), Task.class);
    }
    return tasks;
  }

  @Override
  protected String description(Task task) {
    return "I am thinking of a thing. '[action] Is it alive?' asks a question, which I answer with"
        + " Yes, No or Maybe. '[answer] a bicycle' makes a guess, which I score from 0 to 1.";
  }

  @Override
  protected String goal(Task task) {
    return "Name the thing in as few steps as you can.";
  }

  @Override
  protected String onAction(Task task, String question) {
    return fits(question) ? judge.answer(task.thing(), question) : lengthRule("question");
  }

  @Override
  protected Verdict onAnswer(Task task, String guess) {
    if (!fits(guess)) {
      return new Verdict(0, lengthRule("guess"));
    }
    double score = guess.equalsIgnoreCase(task.thing()) ? 1 : judge.score(task.thing(), guess);
    return new Verdict(score, "Your guess scores " + score + ".");
  }

  private static boolean fits(String text) {
    return !text.isEmpty() && text.codePointCount(0, text.length()) <= LONGEST_QUESTION;
  }

  private static String lengthRule(String what) {
    return "Give a " + what + " of 1 to " + LONGEST_QUESTION + " characters.";
  }
}
