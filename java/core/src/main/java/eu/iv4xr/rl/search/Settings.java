package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.search.probes.Scope;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What a search was asked to do. {@link Search} documents the fields. */
@SuppressWarnings("serial") // The lists and maps are those of the JDK.
final class Settings implements Serializable {
  private static final long serialVersionUID = 1;

  static final String GUIDED = "guided";
  static final String RANDOM = "random";
  static final String TRAINED = "trained";

  final Class<?> environment;
  String name;
  Map<String, ?> config = Map.of();
  String policy = GUIDED;

  /** Where a trained policy is served. */
  String policyAddress;

  /** Null for the project's own classes, and empty for none. */
  List<String> coverage;

  List<String> sources = List.of();
  List<String> shared = List.of();
  long seed;
  double seconds = 10;
  double shrinkSeconds = 10;
  Duration hang = Duration.ofSeconds(5);

  /** For making an instance, and for closing it. */
  Duration timeout = Duration.ofSeconds(60);

  int instances = Runtime.getRuntime().availableProcessors();
  int depth = 1000;
  int maxFindings = Integer.MAX_VALUE;

  /** Null for the environment's own. */
  Integer maxEpisodeSteps;

  Settings(Class<?> environment) {
    if (!RLEnvironment.class.isAssignableFrom(environment)
        || Modifier.isAbstract(environment.getModifiers())) {
      throw new IllegalArgumentException(
          environment.getName() + " is not a concrete subclass of RLEnvironment");
    }
    this.environment = environment;
    name = environment.getSimpleName();
  }

  boolean measures() {
    return coverage == null || !coverage.isEmpty();
  }

  Scope scope() {
    return coverage == null || coverage.isEmpty() ? Scope.around(environment) : Scope.of(coverage);
  }
}
