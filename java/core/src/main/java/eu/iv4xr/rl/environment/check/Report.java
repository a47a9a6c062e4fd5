package eu.iv4xr.rl.environment.check;

import java.util.List;
import java.util.Locale;

/**
 * What a check found.
 *
 * @param warnings what may harm training but can be meant, and so does not fail the check
 * @param steps how many steps were inspected
 * @param stepsPerSecond of one instance inside Java, resets included; NaN if a fault prevented it
 */
public record Report(
    List<Finding> findings, List<String> warnings, long steps, double stepsPerSecond) {
  public Report {
    findings = List.copyOf(findings);
    warnings = List.copyOf(warnings);
  }

  public boolean passed() {
    return findings.isEmpty();
  }

  /** Fails a unit test with the text of this report, unless it passed. */
  public void assertPassed() {
    if (!passed()) {
      throw new AssertionError(toString());
    }
  }

  /** The report as an author reads it. */
  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "%s in %,d steps of random play.",
                passed()
                    ? "No problem found"
                    : findings.size()
                        + (findings.size() == 1 ? " problem" : " problems")
                        + " found",
                steps));
    findings.forEach(finding -> text.append("\n- ").append(finding.message()));
    warnings.forEach(warning -> text.append("\nWarning: ").append(warning));
    if (!Double.isNaN(stepsPerSecond)) {
      text.append(
              String.format(
                  Locale.ROOT,
                  stepsPerSecond < 100 ? "\nSpeed: %.1f" : "\nSpeed: %,.0f",
                  stepsPerSecond))
          .append(" steps a second inside Java.");
    }
    return text.toString();
  }
}
