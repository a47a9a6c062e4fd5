package breaker;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.SafeToShare;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.Invariant;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowSynchronizationStrategy;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowType;
import io.github.resilience4j.circuitbreaker.IllegalStateTransitionException;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** Resilience4j's circuit breaker, unmodified, on a clock that the agent winds. */
@SafeToShare("io.github.resilience4j.*")
public final class BreakerEnv extends RLEnvironment<Integer, BreakerEnv.Act> {
  public enum Act {
    ACQUIRE,
    RELEASE,
    SUCCEED,
    SUCCEED_SLOWLY,
    FAIL,
    FAIL_SLOWLY,
    FAIL_IGNORED,
    WAIT_SECOND,
    WAIT_MINUTE,
    RESET,
    CLOSE,
    OPEN,
    HALF_OPEN,
    FORCE_OPEN,
    DISABLE,
    METRICS_ONLY
  }

  private static final int WINDOW = 8;

  private Instant now;
  private CircuitBreaker breaker;
  private int permits;

  private final Clock clock =
      new Clock() {
        @Override
        public Instant instant() {
          return now;
        }

        @Override
        public ZoneId getZone() {
          return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
          return Clock.fixed(now, zone);
        }
      };

  public BreakerEnv() {
    super(
        RLSpace.discrete(State.values().length),
        RLSpace.discrete(Act.values().length).map(i -> Act.values()[i], Act::ordinal));
  }

  @Invariant("the counts of calls add up")
  boolean countsAddUp() {
    CircuitBreaker.Metrics m = breaker.getMetrics();
    return m.getNumberOfFailedCalls() + m.getNumberOfSuccessfulCalls()
        == m.getNumberOfBufferedCalls();
  }

  @Invariant("the failure rate is a percentage, or -1")
  boolean rateIsSane() {
    float rate = breaker.getMetrics().getFailureRate();
    return rate == -1 || (rate >= 0 && rate <= 100);
  }

  @Override
  public Integer reset(ResetOptions options) {
    now = Instant.EPOCH;
    permits = 0;
    SlidingWindowType type = SlidingWindowType.values()[random().nextInt(2)];
    CircuitBreakerConfig config =
        CircuitBreakerConfig.custom()
            .clock(clock)
            // The lock-free time window reads the system's clock, which no seed could reproduce.
            .slidingWindow(WINDOW, WINDOW, type, SlidingWindowSynchronizationStrategy.SYNCHRONIZED)
            .permittedNumberOfCallsInHalfOpenState(3)
            .waitDurationInOpenState(Duration.ofSeconds(30))
            .slowCallDurationThreshold(Duration.ofSeconds(2))
            .slowCallRateThreshold(75)
            .ignoreExceptions(CancellationException.class)
            .build();
    breaker = CircuitBreaker.of("backend", config);
    breaker.getEventPublisher().onEvent(event -> {});
    return breaker.getState().ordinal();
  }

  @Override
  public Step<Integer> step(Act act) {
    try {
      perform(act);
    } catch (IllegalStateTransitionException refused) {
      // The library's documented answer to a transition that makes no sense.
    }
    return new Step<>(breaker.getState().ordinal(), 0, false);
  }

  private void perform(Act act) {
    permits -= endsCall(act) ? 1 : 0;
    switch (act) {
      case ACQUIRE -> permits += breaker.tryAcquirePermission() ? 1 : 0;
      case RELEASE -> breaker.releasePermission();
      case SUCCEED -> breaker.onSuccess(1, TimeUnit.SECONDS);
      case SUCCEED_SLOWLY -> breaker.onSuccess(5, TimeUnit.SECONDS);
      case FAIL -> breaker.onError(1, TimeUnit.SECONDS, new IOException());
      case FAIL_SLOWLY -> breaker.onError(5, TimeUnit.SECONDS, new IOException());
      case FAIL_IGNORED -> breaker.onError(1, TimeUnit.SECONDS, new CancellationException());
      case WAIT_SECOND -> now = now.plusSeconds(1);
      case WAIT_MINUTE -> now = now.plusSeconds(60);
      case RESET -> breaker.reset();
      case CLOSE -> breaker.transitionToClosedState();
      case OPEN -> breaker.transitionToOpenState();
      case HALF_OPEN -> breaker.transitionToHalfOpenState();
      case FORCE_OPEN -> breaker.transitionToForcedOpenState();
      case DISABLE -> breaker.transitionToDisabledState();
      case METRICS_ONLY -> breaker.transitionToMetricsOnlyState();
    }
  }

  private static boolean endsCall(Act act) {
    return act.compareTo(Act.RELEASE) >= 0 && act.compareTo(Act.FAIL_IGNORED) <= 0;
  }

  /** Only a call that was permitted can end. */
  @Override
  public boolean[] actionMask() {
    boolean[] mask = new boolean[Act.values().length];
    for (Act act : Act.values()) {
      mask[act.ordinal()] = permits > 0 || !endsCall(act);
    }
    return mask;
  }

  @Override
  public int maxEpisodeSteps() {
    return 200;
  }
}
