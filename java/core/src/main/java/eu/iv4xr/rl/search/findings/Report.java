package eu.iv4xr.rl.search.findings;

import com.fasterxml.jackson.jr.ob.JSON;
import eu.iv4xr.rl.environment.testing.Replay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.Map;

/** The files that a search leaves in its folder, as protocol/search.md specifies. */
public final class Report {
  private Report() {}

  /** Writes the tests, the page and findings.json. It may be called again, with more known. */
  public static void write(Exploration result, TestSource tests) {
    int number = 0;
    for (Finding finding : result.all()) {
      number++;
      if (finding.script() != null) {
        finding.testIn("tests/" + tests.path(number));
        replace(result.folder().resolve(finding.test()), tests.of(finding, number));
      }
    }
    replace(result.folder().resolve("index.html"), Page.of(result));
    Map<String, Object> summary =
        Replay.map(
            "environment", result.environment(),
            "policy", result.policy(),
            "seed", result.seed(),
            "seconds", result.seconds(),
            "steps", result.steps(),
            "episodes", result.episodes(),
            "findings", result.findings().stream().map(Report::data).toList(),
            "wrapper_faults", result.wrapperFaults().stream().map(Report::data).toList(),
            "coverage", result.coverage().stream().map(Report::data).toList());
    replace(result.folder().resolve("findings.json"), json(summary));
  }

  /** Removes the tests that an earlier search wrote into a folder, which may have been more. */
  public static void removeTests(Path folder, TestSource tests) {
    try {
      int number = 1;
      while (Files.deleteIfExists(folder.resolve("tests/" + tests.path(number)))) {
        number++;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write in " + folder + ": " + e, e);
    }
  }

  private static Map<String, Object> data(Exploration.Covered at) {
    return Replay.map("seconds", at.seconds(), "covered", at.covered(), "total", at.total());
  }

  public static Map<String, Object> data(Finding finding) {
    Fault fault = finding.fault();
    Object frame = finding.frame();
    return Replay.map(
        "kind", fault.kind().toString(),
        "name", fault.name(),
        "place", fault.place(),
        "title", fault.title(),
        "message", finding.evidence().message(),
        "expected", finding.evidence().expected(),
        "actual", finding.evidence().actual(),
        "flaky", finding.flaky(),
        "reproduced", finding.reproduced(),
        "replays", finding.replays(),
        "seconds", finding.seconds(),
        "sightings", finding.sightings(),
        "steps", finding.episode().length(),
        "seed", finding.episode().seed(),
        "actions", finding.episode().actions(),
        "descriptions", finding.steps(),
        "trace", finding.trace(),
        "test", finding.test(),
        "details", finding.evidence().details(),
        "frame_text", frame instanceof String ? frame : null,
        "frame_png", frame instanceof byte[] png ? Base64.getEncoder().encodeToString(png) : null);
  }

  /** JSON on one line. */
  public static String line(Map<String, ?> data) {
    return json(JSON.std, data);
  }

  static String json(Map<String, ?> data) {
    return json(JSON.std.with(JSON.Feature.PRETTY_PRINT_OUTPUT), data) + "\n";
  }

  private static String json(JSON style, Map<String, ?> data) {
    try {
      return style.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(data);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a file whole, or leaves it as it was. */
  static void replace(Path file, String text) {
    Path draft = file.resolveSibling(".iv4xrl-partial-" + file.getFileName());
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      try {
        Files.write(draft, text.getBytes(StandardCharsets.UTF_8));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + file + ": " + e.getMessage(), e);
    }
  }
}
