package textgyms;

import eu.iv4xr.rl.environment.text.Tasks;
import eu.iv4xr.rl.environment.text.TextConfig;
import eu.iv4xr.rl.environment.text.TextGym;
import eu.iv4xr.rl.environment.text.Verdict;
import java.nio.file.Path;

/** Reads the file named by the property "riddles" anew for each instance. Answers are scores. */
public final class Riddles extends TextGym<Riddles.Task> {
  public record Task(String id, String riddle) {}

  public Riddles(TextConfig config) {
    super(config, Tasks.fromFile(Path.of(System.getProperty("riddles")), Task.class));
    addPrefix("Hint", (task, text) -> "hint " + task.id() + " <" + text + ">");
  }

  @Override
  protected String description(Task task) {
    return task.riddle();
  }

  @Override
  protected String goal(Task task) {
    return "Solve it.";
  }

  @Override
  protected String onAction(Task task, String text) {
    return "asked <" + text + ">";
  }

  @Override
  protected Verdict onAnswer(Task task, String text) {
    return new Verdict(Double.parseDouble(text), "scored");
  }
}
