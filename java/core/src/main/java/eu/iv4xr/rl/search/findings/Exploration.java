package eu.iv4xr.rl.search.findings;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a search found.
 *
 * @param policy "guided", "random" or "trained"
 * @param findings the faults of the system
 * @param wrapperFaults the faults of the environment's own class
 * @param coverage empty unless JaCoCo measured it
 * @param folder where the report is
 */
public record Exploration(
    String environment,
    String policy,
    long seed,
    double seconds,
    long steps,
    long episodes,
    List<Finding> findings,
    List<Finding> wrapperFaults,
    List<Covered> coverage,
    Path folder) {
  private static final int MOST_STEPS_SHOWN = 100;

  /** The branches that had been covered so many seconds into the search. */
  public record Covered(double seconds, int covered, int total) {}

  /** The findings and then the wrapper's faults, which the report numbers from 1. */
  public List<Finding> all() {
    return Stream.concat(findings.stream(), wrapperFaults.stream()).toList();
  }

  /**
   * Fails a unit test if there is any fault. The message has the steps of each, and the cause is
   * what the system threw in the first.
   */
  public void assertNoFindings() {
    List<Finding> all = all();
    if (!all.isEmpty()) {
      AssertionError failure = new AssertionError(toString(), all.get(0).cause());
      all.stream()
          .skip(1)
          .map(Finding::cause)
          .filter(Objects::nonNull)
          .forEach(failure::addSuppressed);
      throw failure;
    }
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(environment).append(": ").append(headline());
    text.append(String.format(Locale.ROOT, " in %,d steps with seed %d.", steps, seed));
    int number = 0;
    for (Finding finding : all()) {
      text.append("\n\n").append(++number).append(". ").append(finding.fault().title());
      text.append(finding.fault().inSystem() ? "" : " (the wrapper's fault)");
      text.append(finding.flaky() ? " (flaky)" : "");
      String message = finding.evidence().message();
      text.append(message.isEmpty() ? "" : "\n   " + message);
      text.append("\n     reset with seed ").append(finding.episode().seed());
      List<String> shown = lastSteps(finding);
      int hidden = finding.episode().length() - shown.size();
      text.append(hidden == 0 ? "" : "\n     ... " + hidden + " steps");
      shown.forEach(step -> text.append("\n     ").append(step));
      text.append(finding.test().isEmpty() ? "" : "\n   Test: " + folder.resolve(finding.test()));
    }
    return text.append("\n\nReport: ").append(folder.resolve("index.html")).toString();
  }

  String headline() {
    int count = findings.size();
    return (count == 0 ? "no" : String.valueOf(count)) + (count == 1 ? " finding" : " findings");
  }

  static List<String> lastSteps(Finding finding) {
    List<String> steps = finding.steps();
    return steps.subList(Math.max(0, steps.size() - MOST_STEPS_SHOWN), steps.size());
  }
}
