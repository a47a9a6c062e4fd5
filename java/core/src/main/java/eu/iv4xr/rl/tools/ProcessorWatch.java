package eu.iv4xr.rl.tools;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;

/** Notes whether a compilation has run annotation processors. */
final class ProcessorWatch implements TaskListener {
  private boolean ran;

  static ProcessorWatch on(JavacTask task) {
    ProcessorWatch watch = new ProcessorWatch();
    task.addTaskListener(watch);
    return watch;
  }

  boolean ran() {
    return ran;
  }

  @Override
  public void started(TaskEvent event) {
    ran |= event.getKind() == TaskEvent.Kind.ANNOTATION_PROCESSING;
  }
}
