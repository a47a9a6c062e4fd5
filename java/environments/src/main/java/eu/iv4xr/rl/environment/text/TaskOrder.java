package eu.iv4xr.rl.environment.text;

import eu.iv4xr.rl.environment.generic.NumpyRandom;
import eu.iv4xr.rl.environment.text.TextConfig.DataMode;
import java.util.List;

/** Which task each episode gets, by {@code data_mode} and {@code data_source}. */
final class TaskOrder {
  private final Tasks<?> tasks;
  private final DataMode mode;
  private final List<String> ids;

  TaskOrder(TextConfig config, Tasks<?> tasks) {
    this.tasks = tasks;
    mode = config.dataMode();
    ids = config.dataSource() == null ? tasks.ids() : chosen(config.dataSource());
    if (mode == DataMode.SINGLE && ids.size() != 1) {
      throw new IllegalArgumentException("data_mode 'single' needs one task's id in data_source");
    }
    if (ids.isEmpty() && (mode == DataMode.LIST || config.dataSource() != null)) {
      throw new IllegalArgumentException("data_source names no task; give a list of ids");
    }
  }

  private List<String> chosen(Object source) {
    List<?> given = source instanceof List<?> list ? list : List.of(source);
    List<String> chosen = given.stream().map(Tasks::id).toList();
    chosen.forEach(tasks::require);
    return chosen;
  }

  /**
   * @param episode counted from 0 at the latest seeded reset
   */
  String idOf(long episode, NumpyRandom random) {
    if (mode != DataMode.RANDOM) {
      return ids.get((int) (episode % ids.size()));
    }
    return ids.isEmpty() ? Tasks.generatedId(random) : ids.get(random.integers(ids.size()));
  }
}
