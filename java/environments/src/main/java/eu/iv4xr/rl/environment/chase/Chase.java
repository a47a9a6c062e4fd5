package eu.iv4xr.rl.environment.chase;

import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.multi.Agent;
import eu.iv4xr.rl.environment.multi.SimultaneousEnvironment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runners cross a square field from left to right, and a hunter tries to catch them. They enter one
 * by one, and leave when they arrive or are caught. Each time, the winner gets 1 and the loser -1.
 */
public final class Chase extends SimultaneousEnvironment<float[], Integer> {
  /**
   * @param size the number of cells along each side
   */
  public record Config(int size, int runners) {
    public Config {
      if (size < 3 || size > 100 || runners < 1 || runners > 100) {
        throw new IllegalArgumentException(
            "size is %d and runners is %d; size must be from 3 to 100, and runners from 1 to 100"
                .formatted(size, runners));
      }
    }

    public Config() {
      this(7, 3);
    }
  }

  private record Cell(int x, int y) {
    /** Actions are 0 stay, 1 right, 2 down, 3 left, 4 up, and 5 to 8 the diagonals. */
    Cell moved(int action) {
      int right =
          switch (action) {
            case 1, 5, 8 -> 1;
            case 3, 6, 7 -> -1;
            default -> 0;
          };
      int down =
          switch (action) {
            case 2, 5, 6 -> 1;
            case 4, 7, 8 -> -1;
            default -> 0;
          };
      return new Cell(x + right, y + down);
    }
  }

  private static final String HUNTER = "hunter_0";
  private static final int HUNTER_ACTIONS = 9;
  private static final int RUNNER_ACTIONS = 5;
  private static final int STEPS_BETWEEN_RUNNERS = 3;
  private static final float ABSENT = -1;

  private final Config config;

  /** Where each agent stands, or stood when it left. */
  private final Map<String, Cell> cells = new LinkedHashMap<>();

  private int steps;

  public Chase() {
    this(new Config());
  }

  public Chase(Config config) {
    super(cast(config.runners()), places(config.runners()));
    this.config = config;
  }

  private static List<Agent<float[], Integer>> cast(int runners) {
    List<Agent<float[], Integer>> agents = new ArrayList<>();
    agents.add(new Agent<>(HUNTER, places(runners), RLSpace.discrete(HUNTER_ACTIONS), true));
    for (int i = 0; i < runners; i++) {
      agents.add(new Agent<>(runner(i), places(1), RLSpace.discrete(RUNNER_ACTIONS), true));
    }
    return agents;
  }

  /** The x and y of the hunter and then of each runner, from 0 to 1. */
  private static RLSpace<float[]> places(int runners) {
    return RLSpace.box(ABSENT, 1, 2 + 2 * runners);
  }

  private static String runner(int number) {
    return "runner_" + number;
  }

  @Override
  protected void start(ResetOptions options) {
    steps = 0;
    cells.clear();
    cells.put(HUNTER, new Cell(config.size() - 1, random().integers(config.size())));
    enter(runner(0));
    for (int i = 1; i < config.runners(); i++) {
      hold(runner(i));
    }
  }

  private void enter(String runner) {
    cells.put(runner, new Cell(0, random().integers(config.size())));
  }

  @Override
  protected void act(Map<String, Integer> actions) {
    actions.forEach(this::move);
    for (String agent : actions.keySet()) {
      boolean caught = cells.get(agent).equals(cells.get(HUNTER));
      if (!agent.equals(HUNTER) && (caught || cells.get(agent).x() == config.size() - 1)) {
        reward(agent, caught ? -1 : 1);
        reward(HUNTER, caught ? 1 : -1);
        terminate(agent);
      }
    }
    int entered = cells.size() - 1;
    if (entered == config.runners()) {
      if (agents().size() == 1) {
        terminate(HUNTER);
      }
    } else if (++steps % STEPS_BETWEEN_RUNNERS == 0) {
      join(runner(entered));
      enter(runner(entered));
    }
  }

  /** A move off the field is masked, and leaves the agent where it is. */
  private void move(String agent, int action) {
    Cell to = cells.get(agent).moved(action);
    if (isInside(to)) {
      cells.put(agent, to);
    }
  }

  private boolean isInside(Cell cell) {
    return Math.min(cell.x(), cell.y()) >= 0 && Math.max(cell.x(), cell.y()) < config.size();
  }

  /** The hunter sees everyone; a runner sees the hunter and itself. */
  @Override
  protected float[] observe(String agent) {
    if (agent.equals(HUNTER)) {
      return globalState();
    }
    float[] places = new float[4];
    write(HUNTER, places, 0);
    write(agent, places, 2);
    return places;
  }

  @Override
  protected float[] globalState() {
    float[] places = new float[2 + 2 * config.runners()];
    Arrays.fill(places, ABSENT);
    write(HUNTER, places, 0);
    List<String> active = agents();
    for (int i = 0; i < config.runners(); i++) {
      if (active.contains(runner(i))) {
        write(runner(i), places, 2 + 2 * i);
      }
    }
    return places;
  }

  private void write(String agent, float[] places, int at) {
    places[at] = cells.get(agent).x() / (config.size() - 1f);
    places[at + 1] = cells.get(agent).y() / (config.size() - 1f);
  }

  @Override
  protected boolean[] actionMask(String agent) {
    boolean[] mask = new boolean[agent.equals(HUNTER) ? HUNTER_ACTIONS : RUNNER_ACTIONS];
    for (int action = 0; action < mask.length; action++) {
      mask[action] = isInside(cells.get(agent).moved(action));
    }
    return mask;
  }

  @Override
  public int maxEpisodeSteps() {
    return STEPS_BETWEEN_RUNNERS * config.runners() + 10 * config.size();
  }

  /** {@code H} is the hunter, {@code r} a runner and a dot an empty cell. */
  @Override
  public String renderText() {
    char[] text = (". ".repeat(config.size() - 1) + ".\n").repeat(config.size()).toCharArray();
    for (String agent : agents()) {
      Cell cell = cells.get(agent);
      text[2 * (cell.y() * config.size() + cell.x())] = agent.equals(HUNTER) ? 'H' : 'r';
    }
    return new String(text);
  }
}
