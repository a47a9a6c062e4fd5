package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.check.EnvironmentCheck;
import eu.iv4xr.rl.environment.check.Finding;
import eu.iv4xr.rl.environment.check.Report;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.transform.Transformed;
import eu.iv4xr.rl.runtime.isolation.InScope;
import eu.iv4xr.rl.runtime.isolation.Isolation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The Java half of {@code iv4xrl check}. Its arguments are a file that holds the request, in
 * msgpack, and the file that gets the report. It exits with 0 only if the check passed.
 */
public final class CheckCommand {
  private static final int CAUSES_SHOWN = 3;

  private final Map<String, Object> request;
  private volatile Refusal badConfig;

  private CheckCommand(Map<String, Object> request) {
    this.request = request;
  }

  public static void main(String[] arguments) throws IOException {
    byte[] bytes = Files.readAllBytes(Path.of(arguments[0]));
    CheckCommand command = new CheckCommand(map(new Input(bytes, 64, bytes.length).value()));
    boolean passed = false;
    try {
      Report report = command.check();
      Files.writeString(Path.of(arguments[1]), report.toString());
      passed = report.passed();
    } catch (IllegalArgumentException | Refusal e) {
      Files.writeString(Path.of(arguments[1]), e.getMessage());
    }
    // A hung environment's threads and shutdown hooks must not keep the report back.
    Runtime.getRuntime().halt(passed ? 0 : 1);
  }

  /** Checks instances as the server runs them, and then with their static fields in common. */
  private Report check() {
    Class<?> type = EnvironmentClasses.find((String) request.get("environment"));
    List<String> shared = ((List<?>) request.get("share")).stream().map(String::valueOf).toList();
    EnvironmentSource apart = new ClassSource(type, shared, true);
    Report served = run(apart);
    if (!served.passed()
        || apart.copiedClasses().isEmpty()
        || (Boolean) request.get("allow_static")) {
      return served;
    }
    Isolation inCommon = Isolation.ofChanceOnly(type);
    Report together = run(config -> ClassSource.create(inCommon, config));
    List<Finding> findings =
        together.findings().stream()
            .filter(finding -> finding.kind() != Finding.Kind.UNFINISHED)
            .limit(1)
            .map(finding -> throughStaticFields(finding, apart.copiedClasses()))
            .toList();
    // A single environment runs with its static fields in place, so its speed is that of this
    // round.
    double speed = together.passed() ? together.stepsPerSecond() : served.stepsPerSecond();
    return new Report(findings, served.warnings(), served.steps(), speed);
  }

  private Report run(EnvironmentSource source) {
    Report report =
        EnvironmentCheck.run(() -> create(source), duration("budget_ms"), duration("timeout_ms"));
    if (badConfig != null) {
      throw badConfig;
    }
    return report;
  }

  private RLEnvironment<?, ?> create(EnvironmentSource source) {
    try {
      EnvironmentSource.Scoped made = source.create(map(request.get("config")));
      RLEnvironment<?, ?> environment = new InScope<>(made.environment(), made.scope());
      return request.get("max_episode_steps") instanceof Number limit
          ? limited(environment, limit.intValue())
          : environment;
    } catch (Refusal e) {
      badConfig = e;
      throw e;
    }
  }

  private static String suspects(Map<String, String> causes) {
    return causes.entrySet().stream()
        .limit(CAUSES_SHOWN)
        .map(cause -> "\n    " + cause.getKey() + ": " + cause.getValue())
        .collect(Collectors.joining());
  }

  private static Finding throughStaticFields(Finding symptom, Map<String, String> causes) {
    return new Finding(
        Finding.Kind.INSTANCES_INTERFERE,
        "Instances affect each other through static fields. The server prevents that by giving each instance its own static state, but instances that you make with `new` share it:"
            + suspects(causes)
            + "\n  Make those fields instance fields, or pass --allow-static if they are not yours to change. With the fields in common:\n    "
            + symptom.message());
  }

  private static <O, A> RLEnvironment<O, A> limited(RLEnvironment<O, A> environment, int limit) {
    return new Transformed<>(environment) {
      @Override
      public int maxEpisodeSteps() {
        return limit;
      }
    };
  }

  private Duration duration(String key) {
    return Duration.ofMillis(((Number) request.get(key)).longValue());
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Object> map(Object value) {
    return (Map<String, Object>) value;
  }
}
