package eu.iv4xr.rl.runtime.isolation;

import eu.iv4xr.rl.environment.reflect.Reflection;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;

/**
 * Stands in for the JDK's methods that reach what a process has only once: its common threads and
 * its shutdown hooks. Only rewritten code calls the public methods.
 */
public final class ProcessCalls {
  private static final long HOOK_MILLIS = 10_000;

  private ProcessCalls() {}

  /** A task that runs as the current instance, on whichever thread. */
  public static Object bind(Object task, Class<?> type) {
    if (task == null) {
      return null;
    }
    InstanceScope scope = InstanceScope.current();
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) ->
            method.getName().equals("equals")
                ? proxy == arguments[0]
                : scope.call(() -> Reflection.call(() -> method.invoke(task, arguments))));
  }

  /** As {@link #bind}, for an executor, which may cast a task that is more than a lambda. */
  public static Object bindPlain(Object task, Class<?> type) {
    return task != null
            && task.getClass().getSuperclass() == Object.class
            && task.getClass().getInterfaces().length == 1
            && task.getClass().getInterfaces()[0] == type
        ? bind(task, type)
        : task;
  }

  public static ForkJoinPool commonPool() {
    return InstanceScope.current().pool();
  }

  public static ForkJoinTask<?> fork(ForkJoinTask<?> task) {
    return ForkJoinTask.inForkJoinPool() ? task.fork() : commonPool().submit(task);
  }

  public static void invokeAll(ForkJoinTask<?> first, ForkJoinTask<?> second) {
    invokeAll(List.of(first, second));
  }

  public static void invokeAll(ForkJoinTask<?>[] tasks) {
    invokeAll(List.of(tasks));
  }

  public static <T extends ForkJoinTask<?>> Collection<T> invokeAll(Collection<T> tasks) {
    if (ForkJoinTask.inForkJoinPool()) {
      return ForkJoinTask.invokeAll(tasks);
    }
    tasks.forEach(commonPool()::execute);
    tasks.forEach(ForkJoinTask::join);
    return tasks;
  }

  /** For a {@code SwingWorker}. The new thread works for the current instance. */
  public static void execute(Runnable worker) {
    Thread thread = new Thread(worker, "SwingWorker");
    thread.setDaemon(true);
    thread.start();
  }

  public static void addShutdownHook(Runtime runtime, Thread hook) {
    runtime.addShutdownHook(hook);
    InstanceScope.current().shutdownHooks.add(hook);
  }

  public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
    InstanceScope.current().shutdownHooks.remove(hook);
    return runtime.removeShutdownHook(hook);
  }

  /** Left to the JVM, they would keep a closed instance's state in memory. */
  static void runShutdownHooks(Queue<Thread> hooks) {
    List<Thread> started = new ArrayList<>();
    try {
      for (Thread hook = hooks.poll(); hook != null; hook = hooks.poll()) {
        if (Runtime.getRuntime().removeShutdownHook(hook)) {
          hook.start();
          started.add(hook);
        }
      }
      for (Thread hook : started) {
        hook.join(HOOK_MILLIS);
      }
    } catch (IllegalStateException e) {
      hooks.clear(); // The JVM is shutting down, and runs them itself.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
