package eu.iv4xr.rl.runtime.stepping;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** A loop is added just as the detector finds that it has nothing left to watch. */
@JCStressTest
@Outcome(id = "1", expect = ACCEPTABLE, desc = "Exactly one further look is due.")
@State
public class StallDetectorStress {
  private final Queue<Runnable> due = new ConcurrentLinkedQueue<>();
  private final StallDetector detector =
      new StallDetector(due::add, () -> false, (loop, threads) -> {});
  private final Runnable look;

  public StallDetectorStress() {
    ParallelLoop earlier = loop();
    detector.watch(earlier);
    earlier.work(0);
    look = due.remove();
  }

  private static ParallelLoop loop() {
    return new ParallelLoop(new int[] {0}, row -> {}, 1, nanos -> {});
  }

  @Actor
  public void timer() {
    look.run();
  }

  @Actor
  public void session() {
    detector.watch(loop());
  }

  @Arbiter
  public void count(I_Result result) {
    result.r1 = due.size();
  }
}
