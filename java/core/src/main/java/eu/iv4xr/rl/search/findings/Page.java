package eu.iv4xr.rl.search.findings;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** The report's one HTML page. It has no script, and all text from the system is escaped. */
final class Page {
  private static final int WIDTH = 860;
  private static final int HEIGHT = 260;
  private static final int LEFT = 50;
  private static final int TOP = 24;
  private static final int RIGHT = WIDTH - 24;
  private static final int BOTTOM = HEIGHT - 32;
  private static final String HEAD =
      """
      <!doctype html><html lang="en"><meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
      <style>
      :root { color-scheme: light dark; --line: #8884; --good: #1a7f5a; --bad: #d1493f; --dim: #777 }
      body { font: 15px/1.5 system-ui, sans-serif; max-width: 900px; margin: 2em auto; padding: 0 1em }
      h1, h3, li, p { overflow-wrap: anywhere } h1, h3 { margin: 0 } p { margin: .4em 0 }
      .dim { color: var(--dim) }
      article { border: 1px solid var(--line); border-radius: 8px; padding: 1em; margin: 1em 0 }
      .tag { background: var(--bad); color: #fff; border-radius: 4px; padding: 0 .4em; font-size: 13px }
      .flaky { background: #a86b00 }
      .sides { display: flex; flex-wrap: wrap; gap: 1em; align-items: flex-start }
      .sides > * { flex: 1 1 280px; min-width: 0; margin: .6em 0 }
      ol, pre { font: 13px/1.5 ui-monospace, monospace }
      pre { overflow: auto; max-height: 24em; background: #8881; padding: .7em; margin: 0 }
      img { max-width: 100%; max-height: 280px; image-rendering: pixelated }
      svg { width: 100% } svg text { fill: currentColor; font-size: 12px }
      </style>
      """;

  private final Exploration result;
  private final StringBuilder html = new StringBuilder(HEAD);

  private Page(Exploration result) {
    this.result = result;
  }

  static String of(Exploration result) {
    Page page = new Page(result);
    page.write();
    return page.html.toString();
  }

  /** Escapes every argument that is not a number. */
  @SuppressWarnings("AnnotateFormatMethod")
  private void add(String format, Object... arguments) {
    Object[] safe =
        Arrays.stream(arguments).map(a -> a instanceof Number ? a : escape(a.toString())).toArray();
    html.append(String.format(Locale.ROOT, format, safe)).append('\n');
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  private void write() {
    add("<title>%1$s: iv4xrl</title><h1>%1$s: %2$s</h1>", result.environment(), result.headline());
    add(
        "<p class=dim>%s play for %.1f s with seed %d: %,d steps in %,d episodes</p>",
        result.policy(), result.seconds(), result.seed(), result.steps(), result.episodes());
    if (!result.coverage().isEmpty()) {
      coverage(result.coverage().get(result.coverage().size() - 1));
    }
    int number = 0;
    for (Finding finding : result.all()) {
      if (number == result.findings().size()) {
        add("<h2>Faults of the wrapper</h2><p>These arose outside the system's code.</p>");
      } else if (number == 0) {
        add("<h2>Findings</h2>");
      }
      card(++number, finding);
    }
    add("</html>");
  }

  private void coverage(Exploration.Covered last) {
    double end = Math.max(1e-3, Math.max(result.seconds(), last.seconds()));
    add(
        "<h2>Coverage over time</h2><p>%d of %d branches. Dashed lines mark when each finding was first met. <a href=\"jacoco/index.html\">JaCoCo's report</a></p>",
        last.covered(), last.total());
    add(
        "<svg viewBox=\"0 0 %d %d\" role=img aria-label=\"Branches covered over time\">",
        WIDTH, HEIGHT);
    for (int count : new int[] {0, last.total() / 2, last.total()}) {
      add(
          "<path d=\"M%d %2$.1fH%3$d\" stroke=\"var(--line)\"/><text x=%4$d y=%2$.1f dy=4 text-anchor=end>%5$d</text>",
          LEFT, y(count, last), RIGHT, LEFT - 8, count);
    }
    for (double share : new double[] {0, 0.01, 0.1, 0.25, 0.5, 1}) {
      BigDecimal at = new BigDecimal(end * share, new MathContext(2)).stripTrailingZeros();
      add(
          "<text x=%.1f y=%d text-anchor=middle>%s s</text>",
          x(at.doubleValue(), end), BOTTOM + 20, at.toPlainString());
    }
    int number = 0;
    for (Finding finding : result.findings()) {
      add(
          "<path d=\"M%1$.1f %2$dV%3$d\" stroke=\"var(--bad)\" stroke-dasharray=\"3\"/><text x=%1$.1f y=%4$d text-anchor=middle>%5$d</text>",
          x(finding.seconds(), end), BOTTOM, TOP, TOP - 6, ++number);
    }
    add("<path d=\"M%d %d", LEFT, BOTTOM);
    result
        .coverage()
        .forEach(each -> add("H%.1fV%.1f", x(each.seconds(), end), y(each.covered(), last)));
    add("H%d\" fill=none stroke=\"var(--good)\" stroke-width=\"2.5\"/></svg>", RIGHT);
  }

  /** Most is found in the first moments, so time runs on a square-root scale. */
  private static double x(double seconds, double end) {
    return LEFT + (RIGHT - LEFT) * Math.sqrt(Math.max(0, seconds) / end);
  }

  private static double y(int branches, Exploration.Covered last) {
    return BOTTOM - (double) (BOTTOM - TOP) * branches / Math.max(last.total(), 1);
  }

  private void card(int number, Finding finding) {
    add(
        "<article><h3>%d. %s</h3><p><span class=tag>%s</span>",
        number, finding.fault().title(), finding.fault().kind());
    if (finding.flaky()) {
      add("<span class=\"tag flaky\">flaky</span>");
    }
    add(
        "<span class=dim>first met after %.2f s, %,d times in all; failed %d of %d replays with seed %d</span></p>",
        finding.seconds(),
        finding.sightings(),
        finding.reproduced(),
        finding.replays(),
        finding.episode().seed());
    add("<p>%s</p><p>", finding.evidence().message());
    link("JUnit test", finding.test());
    link("Trace", finding.trace());
    List<String> steps = Exploration.lastSteps(finding);
    add("</p><div class=sides><ol start=%d>", finding.episode().length() - steps.size() + 1);
    steps.forEach(step -> add("<li>%s</li>", step));
    add(steps.isEmpty() ? "The reset fails.</ol><div>" : "</ol><div>");
    if (finding.frame() instanceof byte[] png) {
      add(
          "<img alt=\"The last frame\" src=\"data:image/png;base64,%s\">",
          Base64.getEncoder().encodeToString(png));
    } else if (finding.frame() != null) {
      add("<pre>%s</pre>", finding.frame());
    }
    add(
        "</div></div><details><summary>Details</summary><pre>%s</pre></details></article>",
        finding.evidence().details());
  }

  /** A path here is made of Java identifiers, none of which means anything in an address. */
  private void link(String words, String path) {
    if (!path.isEmpty()) {
      add("<a href=\"%s\">%s</a>", path, words);
    }
  }
}
