package trainees;

import eu.iv4xr.rl.environment.derived.Range;
import eu.iv4xr.rl.environment.derived.Spaces;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * Episodes of one step. Among up to six rocks there may be a pearl. Diving pays up to 1, the more
 * the nearer it comes to the pearl's depth, and waiting pays 1 if there is none.
 */
public class Diver extends RLEnvironment<Diver.Sea, Diver.Command> {
  public sealed interface Thing {}

  public record Rock(float depth) implements Thing {}

  public record Pearl(float depth) implements Thing {}

  public record Sea(List<Thing> things) {}

  public sealed interface Command {}

  public record Wait() implements Command {}

  public record Dive(@Range(min = 100, max = 200) float depth) implements Command {}

  private Pearl pearl;

  public Diver() {
    super(Spaces.of(Sea.class), Spaces.of(Command.class));
  }

  @Override
  public Sea reset(ResetOptions options) {
    List<Thing> things = new ArrayList<>();
    for (int left = random().nextInt(7); left > 0; left--) {
      things.add(new Rock(random().nextFloat(100, 200)));
    }
    pearl = random().nextBoolean() ? new Pearl(random().nextFloat(100, 200)) : null;
    if (pearl != null) {
      things.add(random().nextInt(things.size() + 1), pearl);
    }
    return new Sea(things);
  }

  @Override
  public Step<Sea> step(Command command) {
    double reward = pearl == null && command instanceof Wait ? 1 : 0;
    if (pearl != null && command instanceof Dive dive) {
      reward = Math.max(0, 1 - Math.abs(dive.depth() - pearl.depth()) / 50);
    }
    return new Step<>(new Sea(List.of()), reward, true);
  }
}
