package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.search.findings.Exploration;
import eu.iv4xr.rl.search.findings.KeptFindings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * Searches an environment for faults, in the calling JVM. It needs no Python and no JVM option.
 *
 * <pre>{@code
 * @Test
 * void theShopHasNoBugs() {
 *   Search.of(ShopEnv.class).seconds(5).assertNoFindings();
 * }
 * }</pre>
 *
 * <p>Each finding is shrunk, and written as a test of its own beside an HTML report. It is also
 * kept, and played first by later searches, which fail at once for as long as it fails.
 */
public final class Search {
  private final Settings settings;
  private Path report;
  private Path kept;

  private Search(Class<?> environment) {
    settings = new Settings(environment);
    settings.seed = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
  }

  public static Search of(Class<? extends RLEnvironment<?, ?>> environment) {
    return new Search(environment);
  }

  /** The fields of the environment's config record, as numbers, text, enums, lists and maps. */
  public Search config(Map<String, ?> config) {
    settings.config = new TreeMap<>(config);
    return this;
  }

  /** How long to search, from when the first instance has been made. The default is 10. */
  public Search seconds(double seconds) {
    settings.seconds = positive("seconds", seconds);
    return this;
  }

  /** Stops early at so many findings. */
  public Search maxFindings(int count) {
    settings.maxFindings = (int) positive("maxFindings", count);
    return this;
  }

  /** By default each run has a new one. With one instance, a seed fixes the order of episodes. */
  public Search seed(long seed) {
    settings.seed = seed;
    return this;
  }

  /** How many instances search side by side, each on a thread. The default is one for each core. */
  public Search instances(int count) {
    settings.instances = (int) positive("instances", count);
    return this;
  }

  /** The most steps of an episode. The default is 1,000. */
  public Search depth(int steps) {
    settings.depth = (int) positive("depth", steps);
    return this;
  }

  /** A longer reset or step is a hang. The default is 5. */
  public Search hangSeconds(double seconds) {
    settings.hang = Duration.ofNanos((long) (1e9 * positive("hangSeconds", seconds)));
    return this;
  }

  /** The most time for shrinking each finding. The default is 10. */
  public Search shrinkSeconds(double seconds) {
    settings.shrinkSeconds = positive("shrinkSeconds", seconds);
    return this;
  }

  /** The system's classes, such as {@code com.acme.*}. By default they are the project's own. */
  public Search coverage(String pattern, String... more) {
    settings.coverage = Stream.concat(Stream.of(pattern), Stream.of(more)).toList();
    return this;
  }

  /** Where the report goes. The default is under target/iv4xrl, or with Gradle build/iv4xrl. */
  public Search reportIn(Path folder) {
    report = folder;
    return this;
  }

  /** Where findings are kept between runs. The default is under .iv4xrl. */
  public Search keepIn(Path folder) {
    kept = folder;
    return this;
  }

  private static double positive(String name, double value) {
    if (!(value > 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(
          name + " is " + value + "; it must be positive and finite");
    }
    return value;
  }

  /**
   * Searches, and fails with the shrunk steps of every fault.
   *
   * @throws AssertionError whose cause is what the system threw
   * @throws SetupException if the environment cannot run, as when a class is missing
   */
  public void assertNoFindings() {
    run().assertNoFindings();
  }

  /**
   * Searches, and returns what it found.
   *
   * @throws SetupException if the environment cannot run, as when a class is missing
   */
  public Exploration run() {
    String name = settings.environment.getName().replace('$', '.');
    if (!settings.config.isEmpty()) {
      name += "-" + HexFormat.of().toHexDigits(sorted(settings.config).toString().hashCode());
    }
    boolean gradle = !Files.exists(Path.of("pom.xml")) && Files.isDirectory(Path.of("build"));
    Path folder = report != null ? report : Path.of(gradle ? "build" : "target", "iv4xrl", name);
    KeptFindings earlier = new KeptFindings(kept != null ? kept : Path.of(".iv4xrl", name));
    Exploration result =
        new Campaign(settings, folder.toAbsolutePath(), new Campaign.Observer() {})
            .run(List.of(new LocalArena(settings, null)), earlier.episodes());
    result.all().forEach(earlier::keep);
    return result;
  }

  /** {@code Map.of} has another order in each JVM. */
  private static Object sorted(Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<String, Object> copy = new TreeMap<>();
      map.forEach((key, item) -> copy.put(key.toString(), sorted(item)));
      return copy;
    }
    return value instanceof List<?> items ? items.stream().map(Search::sorted).toList() : value;
  }
}
