package eu.iv4xr.rl.runtime.stepping;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A worker finishes two rows while the session waits for one and then for the other. */
@JCStressTest
@Outcome(id = "11, 10", expect = ACCEPTABLE, desc = "They come in order, with their results.")
@State
public class PendingStepsStress {
  private final PendingSteps pending = new PendingSteps(2);
  private final int[] results = new int[2];

  public PendingStepsStress() {
    pending.add(new int[] {0, 1});
  }

  @Actor
  public void worker() {
    for (int row = 1; row >= 0; row--) {
      results[row] = 10 + row;
      pending.finish(row);
    }
  }

  @Actor
  public void session(II_Result result) {
    result.r1 = receive();
    result.r2 = receive();
  }

  private int receive() {
    pending.await(1);
    return results[pending.take(1, row -> true)[0]];
  }
}
