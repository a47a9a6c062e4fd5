package bench.bugs;

import eu.iv4xr.rl.environment.generic.DType;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.search.Search;
import eu.iv4xr.rl.search.findings.Exploration;
import java.nio.file.Path;

/** A trial as an environment. The arguments of {@link #main} are a seed and a scratch folder. */
public final class WithIv4xrl extends RLEnvironment<Integer, Command> {
  private Trial trial;

  public WithIv4xrl() {
    super(RLSpace.discrete(1 << 16), commands(Trial.COMMANDS));
  }

  private static RLSpace<Command> commands(Model.Commands limits) {
    return RLSpace.dict(
        Command.class,
        RLSpace.field("operation", Command::operation, upTo(limits.operations().length - 1)),
        RLSpace.field("first", Command::first, upTo(limits.firsts())),
        RLSpace.field("second", Command::second, upTo(limits.seconds())),
        RLSpace.field("text", Command::text, RLSpace.text(limits.longestText())));
  }

  private static RLSpace<Integer> upTo(int highest) {
    return RLSpace.box(DType.INT32, 0, highest, 1)
        .map(array -> array[0], value -> new int[] {value});
  }

  @Override
  public Integer reset(ResetOptions options) {
    trial = new Trial();
    return trial.observe();
  }

  @Override
  public Step<Integer> step(Command command) {
    trial.apply(command);
    return new Step<>(trial.observe(), 0, trial.isOver());
  }

  @Override
  public String actionName(Command command) {
    return Trial.COMMANDS.operations()[command.operation()] + " " + command;
  }

  /** The library is probed too, as a team's own code would be, and as Jazzer does. */
  public static void main(String[] arguments) {
    Exploration result =
        Search.of(WithIv4xrl.class)
            .coverage("*")
            .seed(Long.parseLong(arguments[0]))
            .seconds(Stopwatch.seconds() + 1)
            .maxFindings(1)
            .reportIn(Path.of(arguments[1], "report"))
            .keepIn(Path.of(arguments[1], "kept"))
            .run();
    System.out.println(result);
    result.all().forEach(finding -> Stopwatch.report("shrunk", finding.episode().length()));
  }
}
