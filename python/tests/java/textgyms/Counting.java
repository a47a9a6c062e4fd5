package textgyms;

import eu.iv4xr.rl.environment.generic.Snapshot;
import eu.iv4xr.rl.environment.text.Tasks;
import eu.iv4xr.rl.environment.text.TextConfig;
import eu.iv4xr.rl.environment.text.TextGym;
import eu.iv4xr.rl.environment.text.Verdict;
import java.util.Map;

/** Counts its questions, which its snapshots would miss. */
public class Counting extends TextGym<String> {
  int asked;

  /** Saves the count too. */
  public static final class Saved extends Counting {
    @Override
    public Snapshot snapshot() {
      Snapshot conversation = super.snapshot();
      int saved = asked;
      return () -> {
        conversation.restore();
        asked = saved;
      };
    }
  }

  public Counting() {
    super(new TextConfig(), Tasks.of(Map.of("1", "Count.")));
  }

  @Override
  protected String description(String task) {
    return task;
  }

  @Override
  protected String goal(String task) {
    return task;
  }

  @Override
  protected String onAction(String task, String text) {
    return Integer.toString(++asked);
  }

  @Override
  protected Verdict onAnswer(String task, String text) {
    return Verdict.of(false);
  }
}
