package statics;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import javax.swing.SwingUtilities;
import javax.swing.SwingWorker;

/** Static state that other threads use, or that depends on the thread. */
public class Threads {
  static final ThreadLocal<Random> LOCAL_RANDOM = ThreadLocal.withInitial(Random::new);

  public static Object aThreadLocalThatResetSeeds(int n) {
    return LOCAL_RANDOM.get().nextInt();
  }

  static class Held {
    static final ReentrantLock LOCK = new ReentrantLock();
  }

  public static Object aLockThatIsHeldBetweenSteps(int n) {
    return n > 3 && Held.LOCK.tryLock() ? Held.LOCK.getHoldCount() : -1;
  }

  static class Started {
    static int total;
  }

  public static Object aThreadThatTheSystemStarts(int n) throws Exception {
    Thread thread = new Thread(() -> Started.total += n);
    thread.start();
    thread.join();
    return Started.total;
  }

  static class Pooled {
    static final ExecutorService POOL = Executors.newSingleThreadExecutor();
    static int total;
  }

  public static Object aStaticPool(int n) throws Exception {
    return Pooled.POOL.submit(() -> Pooled.total += n).get();
  }

  static class Streamed {
    static final AtomicInteger TOTAL = new AtomicInteger();
  }

  public static Object parallelStreams(int n) {
    IntStream.range(0, 5000).parallel().forEach(i -> Streamed.TOTAL.addAndGet(n));
    List.of(1, 2, 3, 4, 5, 6).parallelStream().forEach(Streamed.TOTAL::addAndGet);
    Arrays.parallelSetAll(new int[5000], i -> Streamed.TOTAL.addAndGet(n));
    return Streamed.TOTAL;
  }

  static class Future {
    static int total;
  }

  public static Object completableFutures(int n) {
    return CompletableFuture.supplyAsync(() -> Future.total += n)
        .thenCombine(
            new CompletableFuture<Integer>().completeOnTimeout(1, 1, TimeUnit.MILLISECONDS),
            (total, one) -> Future.total += one)
        .join();
  }

  static class Split extends RecursiveAction {
    static final AtomicInteger TOTAL = new AtomicInteger();
    private final int depth;

    Split(int depth) {
      this.depth = depth;
    }

    @Override
    protected void compute() {
      TOTAL.incrementAndGet();
      if (depth > 0) {
        invokeAll(new Split(depth - 1), new Split(depth - 1));
      }
    }
  }

  public static Object theCommonPool(int n) throws Exception {
    new Split(n).invoke();
    new Split(n).fork().join();
    CountDownLatch done = new CountDownLatch(1);
    ForkJoinPool.commonPool()
        .execute(
            () -> {
              Split.TOTAL.addAndGet(n);
              done.countDown();
            });
    done.await();
    return Split.TOTAL;
  }

  static class Screen {
    static int total;
  }

  public static Object swingsThread(int n) throws Exception {
    SwingUtilities.invokeAndWait(() -> Screen.total += n);
    return Screen.total;
  }

  static class Gate {
    static int passed;

    static synchronized boolean isLockedHere() {
      return Thread.holdsLock(Gate.class);
    }

    static synchronized void pass(int n) {
      passed += n + 1;
      Gate.class.notify();
    }
  }

  public static Object waitingOnAClass(int n) throws Exception {
    Class<?> gate = Gate.class;
    synchronized (gate) {
      int before = Gate.passed;
      new Thread(() -> Gate.pass(n)).start();
      while (Gate.passed == before) {
        Gate.class.wait();
      }
      return Gate.passed + " " + Gate.isLockedHere();
    }
  }

  static class Bell {
    static int rings;

    synchronized int ring(int n) {
      super.notifyAll();
      return rings += n;
    }
  }

  public static Object notifyingThroughSuper(int n) {
    return new Bell().ring(n);
  }

  static class Sorted {
    static int direction;
    static int total;
  }

  record Card(int rank) implements Comparable<Card> {
    @Override
    public int compareTo(Card other) {
      return Sorted.direction * (rank - other.rank);
    }
  }

  public static Object aParallelSort(int n) {
    Sorted.direction = n % 2 == 0 ? 1 : -1;
    Card[] cards = IntStream.range(0, 20_000).mapToObj(Card::new).toArray(Card[]::new);
    Arrays.parallelSort(cards);
    return Arrays.hashCode(cards) + " " + (Sorted.total += n);
  }

  static class Worker extends SwingWorker<Integer, Void> {
    static int total;
    int amount;

    @Override
    protected Integer doInBackground() {
      return total += amount;
    }
  }

  public static Object aSwingWorker(int n) throws Exception {
    Worker worker = new Worker();
    worker.amount = n;
    worker.execute();
    return worker.get() + " " + Worker.total;
  }

  static class Stolen {
    static int total;
  }

  public static Object theContextLoaderOfAWorkStealingPool(int n) {
    CompletableFuture<Object> found = new CompletableFuture<>();
    ExecutorService pool = Executors.newWorkStealingPool(1);
    pool.execute(
        () ->
            found.complete(
                (Thread.currentThread().getContextClassLoader() == Stolen.class.getClassLoader())
                    + " "
                    + (Stolen.total += n)));
    Object result = found.join();
    pool.shutdown();
    return result;
  }

  enum Door {
    ONLY;

    boolean taken;

    synchronized void keepForEver(CountDownLatch locked) {
      locked.countDown();
      while (Thread.holdsLock(this)) {
        java.util.concurrent.locks.LockSupport.park();
      }
    }
  }

  public static Object theLockOfAnEnumConstant(int n) throws Exception {
    if (Door.ONLY.taken) {
      return "held";
    }
    Door.ONLY.taken = true;
    CountDownLatch locked = new CountDownLatch(1);
    Thread hog = new Thread(() -> Door.ONLY.keepForEver(locked));
    hog.setDaemon(true);
    hog.start();
    return locked.await(5, TimeUnit.SECONDS);
  }

  static class Hogged {
    static Thread hog;

    static synchronized void keepForEver(CountDownLatch locked) {
      locked.countDown();
      while (true) {
        java.util.concurrent.locks.LockSupport.park();
      }
    }
  }

  /** With one lock for all, every instance but the first would wait in vain. */
  public static Object aClassLockThatIsNeverReleased(int n) throws Exception {
    CountDownLatch locked = new CountDownLatch(1);
    if (Hogged.hog != null) {
      return "held";
    }
    Hogged.hog = new Thread(() -> Hogged.keepForEver(locked));
    Hogged.hog.setDaemon(true);
    Hogged.hog.start();
    return locked.await(20, TimeUnit.SECONDS);
  }
}
