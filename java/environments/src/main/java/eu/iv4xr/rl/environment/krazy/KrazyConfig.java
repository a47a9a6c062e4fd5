package eu.iv4xr.rl.environment.krazy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;

/**
 * The config of {@link KrazyWorld}, under the names that its authors gave it.
 *
 * @param screenHeight pixels along each side of an image
 * @param minGoalDistance Manhattan, from the start, inclusive; so is the maximum
 * @param deathSquarePercentage a proportion from 0 to 1, as are the next two
 * @param numStepsBeforeEnergyNeeded the starting energy, which may be infinite
 * @param numTransporters pairs
 * @param seed stands for the seed of a first reset that gives none
 * @param taskSeed pins the stream of boards, colours and actions, whatever the seed
 * @param initPosSeed pins the stream of starts, whatever the seed
 */
public record KrazyConfig(
    int gridSquaresPerRow,
    boolean imageObs,
    int screenHeight,
    boolean oneHotObs,
    boolean useLocalObs,
    int numGoals,
    int minGoalDistance,
    double maxGoalDistance,
    double deathSquarePercentage,
    double energySqPerc,
    double iceSqPerc,
    double numStepsBeforeEnergyNeeded,
    double energyReplenish,
    int numTransporters,
    boolean sparseRewards,
    Optional<BigInteger> seed,
    Optional<BigInteger> taskSeed,
    Optional<BigInteger> initPosSeed) {

  private static final int MOST_SQUARES_PER_ROW = 128;
  private static final int MOST_PIXELS_PER_ROW = 1024;
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  public KrazyConfig {
    within("grid_squares_per_row", gridSquaresPerRow, 2, MOST_SQUARES_PER_ROW);
    within("screen_height", screenHeight, gridSquaresPerRow, MOST_PIXELS_PER_ROW);
    within("num_goals", numGoals, 0, INFINITY);
    within("min_goal_distance", minGoalDistance, 0, INFINITY);
    within("max_goal_distance", maxGoalDistance, minGoalDistance, INFINITY);
    within("death_square_percentage", deathSquarePercentage, 0, 1);
    within("energy_sq_perc", energySqPerc, 0, 1);
    within("ice_sq_perc", iceSqPerc, 0, 1);
    within("num_steps_before_energy_needed", numStepsBeforeEnergyNeeded, 1, INFINITY);
    within("energy_replenish", energyReplenish, 0, INFINITY);
    within("num_transporters", numTransporters, 0, INFINITY);
    seed.ifPresent(value -> within("seed", value, 0, INFINITY));
    taskSeed.ifPresent(value -> within("task_seed", value, 0, INFINITY));
    initPosSeed.ifPresent(value -> within("init_pos_seed", value, 0, INFINITY));
    if (imageObs && oneHotObs) {
      throw new IllegalArgumentException(
          "one_hot_obs and image_obs are both true; for one-hot observations, set image_obs false");
    }
  }

  public KrazyConfig() {
    this(
        10,
        true,
        256,
        false,
        false,
        3,
        2,
        INFINITY,
        0.08,
        0.05,
        0.05,
        50,
        8,
        1,
        true,
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  private static void within(String key, Number value, int least, double most) {
    if (!(value.doubleValue() >= least && value.doubleValue() <= most)) {
      String rule = most == INFINITY ? "at least " + least : "from " + least + " to " + (int) most;
      throw new IllegalArgumentException(key + " is " + value + "; it must be " + rule);
    }
  }

  /** ⌊N²p⌋ for p as it was written: in binary, 100 × 0.29 falls short of 29. */
  int tiles(double proportion) {
    int cells = gridSquaresPerRow * gridSquaresPerRow;
    return BigDecimal.valueOf(proportion).multiply(BigDecimal.valueOf(cells)).intValue();
  }
}
