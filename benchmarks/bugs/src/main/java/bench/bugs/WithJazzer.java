package bench.bugs;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;

/** A trial as a fuzz target, which reads commands until its input ends. */
public final class WithJazzer {
  private WithJazzer() {}

  public static void fuzzerTestOneInput(FuzzedDataProvider data) {
    Model.Commands limits = Trial.COMMANDS;
    Trial trial = new Trial();
    while (data.remainingBytes() > 0 && !trial.isOver()) {
      trial.apply(
          new Command(
              data.consumeInt(0, limits.operations().length - 1),
              data.consumeInt(0, limits.firsts()),
              data.consumeInt(0, limits.seconds()),
              data.consumeString(limits.longestText())));
    }
  }
}
