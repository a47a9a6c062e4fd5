import eu.iv4xr.rl.environment.derived.Range;
import eu.iv4xr.rl.environment.derived.Size;
import eu.iv4xr.rl.environment.derived.Spaces;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.loop.Agent;
import eu.iv4xr.rl.environment.loop.LoopEnvironment;
import java.awt.image.BufferedImage;
import java.util.Arrays;

/** Puts an agent in the dispatcher's seat. The reward is the cost of waiting, negated. */
public final class HelpDeskEnv extends LoopEnvironment<HelpDeskEnv.Sight, HelpDesk.Kind> {
  /** The queues, in the order of their kinds, and the clerk who is free. */
  public record Sight(
      @Size(3) @Range(min = 0) double[] waiting,
      @Size(3) @Range(min = 0) double[] longestWait,
      HelpDesk.Clerk clerk) {}

  private HelpDesk desk;
  private double costSoFar;

  public HelpDeskEnv() {
    super(Spaces.flatObservation(Sight.class), Spaces.discrete(HelpDesk.Kind.class));
  }

  @Override
  protected Step<Sight> run(Agent<Sight, HelpDesk.Kind> agent, ResetOptions options) {
    desk = new HelpDesk(random());
    costSoFar = 0;
    desk.runDay(
        clerk ->
            agent.decide(
                sight(clerk),
                reward(),
                Spaces.mask(HelpDesk.Kind.class, kind -> desk.canTake(clerk, kind))));
    // Closing time is not in the observation, so it counts as truncation.
    return new Step<>(sight(HelpDesk.Clerk.SENIOR), reward(), false);
  }

  private Sight sight(HelpDesk.Clerk clerk) {
    return new Sight(
        Arrays.stream(HelpDesk.Kind.values()).mapToDouble(desk::waiting).toArray(),
        Arrays.stream(HelpDesk.Kind.values()).mapToDouble(desk::longestWait).toArray(),
        clerk);
  }

  private double reward() {
    double reward = costSoFar - desk.cost();
    costSoFar = desk.cost();
    return reward;
  }

  @Override
  public BufferedImage render() {
    return HelpDeskPicture.of(desk);
  }

  @Override
  public int renderFps() {
    return 8;
  }
}
