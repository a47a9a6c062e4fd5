package eu.iv4xr.rl.runtime.stepping;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;

/** Each thread reports the rows' counts as digits if it finds the loop done, and else 0. */
@JCStressTest
@Outcome(
    id = {"111, 111, 1", "111, 0, 1", "0, 111, 1"},
    expect = ACCEPTABLE,
    desc = "Each row ran once, the loop ended once, and whoever saw the end saw every row.")
@State
public class ParallelLoopStress {
  private final int[] runs = new int[3];
  private int endings;
  private final ParallelLoop loop =
      new ParallelLoop(new int[] {0, 1, 2}, row -> runs[row]++, 2, nanos -> endings++);

  private int work(int thread) {
    loop.work(thread);
    return loop.isDone() ? 100 * runs[0] + 10 * runs[1] + runs[2] : 0;
  }

  @Actor
  public void first(III_Result result) {
    result.r1 = work(0);
  }

  @Actor
  public void second(III_Result result) {
    result.r2 = work(1);
  }

  @Arbiter
  public void count(III_Result result) {
    result.r3 = endings;
  }
}
