package outside;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.derived.Range;
import eu.iv4xr.rl.environment.derived.Size;
import eu.iv4xr.rl.environment.derived.Spaces;
import eu.iv4xr.rl.environment.generic.RLAction;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLObservation;
import eu.iv4xr.rl.environment.generic.RLReward;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.generic.SystemEnvironment;
import eu.iv4xr.rl.environment.testing.Invariant;
import java.awt.EventQueue;
import java.awt.HeadlessException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Small systems with planted faults, and their environments. */
final class Systems {
  private Systems() {}

  enum Op {
    PUT,
    REMOVE,
    CLEAR
  }

  record Cmd(Op op, @Range(min = 0, max = 63) int key) {}

  /** Its constructor needs something that the JVM has only once. */
  static final class ExclusiveEnv extends Blind<Integer> {
    private static final String TAKEN = "outside.taken";

    ExclusiveEnv() throws InterruptedException {
      super(RLSpace.discrete(2));
      if (System.setProperty(TAKEN, "yes") != null) {
        throw new IllegalStateException("two constructors ran at once");
      }
      Thread.sleep(100);
      System.clearProperty(TAKEN);
    }

    @Override
    void apply(Integer action) {}
  }

  /** Shows nothing of its system. */
  abstract static class Blind<A> extends RLEnvironment<Integer, A> {
    Blind(RLSpace<A> actions) {
      super(RLSpace.discrete(1), actions);
    }

    void start() {}

    abstract void apply(A action);

    @Override
    public Integer reset(ResetOptions options) {
      start();
      return 0;
    }

    @Override
    public Step<Integer> step(A action) {
      apply(action);
      return new Step<>(0, 0, false);
    }
  }

  /** Its keys are static, so instances that shared them would fail at random. */
  static final class Cache {
    static final Set<Integer> KEYS = new HashSet<>();

    static void apply(Cmd command, int capacity) {
      switch (command.op) {
        case PUT -> KEYS.add(command.key);
        case REMOVE -> KEYS.remove(command.key);
        case CLEAR -> KEYS.clear();
      }
      if (KEYS.size() == capacity) {
        throw new IllegalStateException("full");
      }
    }

    private Cache() {}
  }

  static final class CacheEnv extends Blind<Cmd> {
    record Config(int capacity, boolean listed) {}

    private final int capacity;

    CacheEnv(Config config) {
      super(config.listed ? Spaces.discrete(Cmd.class) : Spaces.flatAction(Cmd.class));
      capacity = config.capacity;
    }

    @Override
    void start() {
      Cache.KEYS.clear();
    }

    @Override
    void apply(Cmd command) {
      Cache.apply(command, capacity);
    }
  }

  sealed interface Payment {}

  record Pay(int cents) implements Payment {}

  record Refund(long cents, double rate) implements Payment {}

  record Redeem(@Size(12) String code) implements Payment {}

  static final class Till {
    private long secret = 77_001;

    void take(Payment payment) {
      if (payment instanceof Pay pay) {
        check(pay.cents != Integer.MAX_VALUE);
        if (pay.cents - 3 == secret * 31) {
          throw new IllegalStateException("a computed value");
        }
      } else if (payment instanceof Refund refund && refund.cents == 1_234_567) {
        throw new IllegalArgumentException(refund.rate == 0.175 ? "both" : "a constant");
      } else if (payment instanceof Redeem redeem && redeem.code.equals("WELCOME10")) {
        throw new UnsupportedOperationException("a code");
      }
    }

    private static void check(boolean sound) {
      assert sound;
    }
  }

  static final class TillEnv extends Blind<Payment> {
    private final Till till = new Till();

    TillEnv() {
      super(Spaces.of(Payment.class));
    }

    @Override
    void apply(Payment payment) {
      till.take(payment);
    }
  }

  /** Its oracles are two assertions in a step, and one in an invariant. */
  static final class AssertingEnv extends Blind<Integer> {
    private int total;

    AssertingEnv() {
      super(RLSpace.discrete(3));
    }

    @Invariant("the total stays small")
    void staysSmall() {
      assertTrue(total < 3, "the total");
    }

    @Override
    void start() {
      total = 0;
    }

    @Override
    void apply(Integer action) {
      total += action == 0 ? 1 : 0;
      assertEquals(0, action == 1 ? total : 0);
      assertEquals("even", action == 2 && total == 1 ? "odd" : "even");
    }
  }

  static final class Trouble {
    @SuppressWarnings("DoNotCallSuggester")
    static void explode() {
      throw new IllegalStateException("boom");
    }

    static void stall() {
      while (!Thread.currentThread().isInterrupted()) {
        LockSupport.park();
      }
    }

    private Trouble() {}
  }

  /** Actions 1 and 2 in a row set off the trouble that its config names. */
  static final class TroubleEnv extends Blind<Integer> {
    record Plan(String trouble) {}

    private final String trouble;
    private int last;

    TroubleEnv(Plan config) {
      super(RLSpace.discrete(3));
      trouble = config.trouble;
    }

    @Override
    void start() {
      last = 0;
    }

    @Override
    void apply(Integer action) {
      switch (last == 1 && action == 2 ? trouble : "") {
        case "thread" -> new Thread(Trouble::explode).start();
        case "swing" -> EventQueue.invokeLater(Trouble::explode);
        case "hang" -> Trouble.stall();
        case "window" -> throw new HeadlessException();
        case "wrapper" -> Objects.checkIndex(action, 0);
        default -> {}
      }
      last = action;
    }
  }

  /** Its actions are numbers, and only its commands have a type. */
  static final class CommandEnv extends SystemEnvironment<Integer, Op, Integer, Integer> {
    CommandEnv() {
      super(
          RLObservation.of(RLSpace.discrete(1), world -> 0),
          RLAction.among(List.of(Op.values())),
          RLReward.of(world -> 0),
          world -> false);
    }

    @Override
    protected Integer start(ResetOptions options) {
      return 0;
    }

    @Override
    protected Integer execute(Op command) {
      if (command == Op.CLEAR) {
        Trouble.explode();
      }
      return 0;
    }
  }

  /**
   * A lock of 30 digits, which starts again at a wrong one. Only its observation shows progress.
   */
  static final class LockEnv extends RLEnvironment<Integer, Integer> {
    private int opened;

    LockEnv() {
      super(RLSpace.discrete(31), RLSpace.discrete(4));
    }

    @Invariant
    boolean staysShut() {
      return !List.of(30).contains(opened);
    }

    @Override
    public Integer reset(ResetOptions options) {
      opened = 0;
      return opened;
    }

    @Override
    public Step<Integer> step(Integer digit) {
      opened = (1 - Integer.signum(digit ^ (opened * opened / 3 % 4))) * (opened + 1);
      return new Step<>(opened, 0, false);
    }
  }
}
