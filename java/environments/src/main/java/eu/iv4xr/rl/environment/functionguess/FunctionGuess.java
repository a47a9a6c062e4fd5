package eu.iv4xr.rl.environment.functionguess;

import eu.iv4xr.rl.environment.text.Tasks;
import eu.iv4xr.rl.environment.text.TextConfig;
import eu.iv4xr.rl.environment.text.TextGym;
import eu.iv4xr.rl.environment.text.Verdict;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Find a hidden formula by trying inputs, then give its value at the test inputs. */
public final class FunctionGuess extends TextGym<Puzzle> {
  private static final double TOLERANCE = 1e-6;

  /** Inputs this near the test inputs would give the answer away as surely as those do. */
  private static final double TOO_NEAR = 0.01;

  private static final String NUMBER = "[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d++)?+";

  public FunctionGuess() {
    this(new TextConfig());
  }

  public FunctionGuess(TextConfig config) {
    super(config, Tasks.generated(Puzzle::random));
    addPrefix("search", FunctionGuess::onSearch);
  }

  @Override
  protected String description(Puzzle puzzle) {
    return "A hidden formula f(a, b, c, d) uses each of its inputs once, perhaps squared, and"
        + " combines them with +, -, *, / and brackets. '[action] 1 2 3 4' evaluates it at inputs"
        + " of your choice. '[search] test' shows the test inputs, at which you may not evaluate"
        + " it. '[answer] 2.5' gives your answer.";
  }

  @Override
  protected String goal(Puzzle puzzle) {
    return "Give the value of f at the test inputs, to within 0.000001.";
  }

  private static String onSearch(Puzzle puzzle, String text) {
    return text.equalsIgnoreCase("test")
        ? "The test inputs are " + join(puzzle.testInputs(), " ") + "."
        : "The only thing to search for is '[search] test'.";
  }

  @Override
  protected String onAction(Puzzle puzzle, String text) {
    List<BigDecimal> inputs = numbers(text, Formula.INPUTS);
    if (inputs.isEmpty()) {
      return "Give four numbers, as in '[action] 1 2 3 4'.";
    }
    if (IntStream.range(0, Formula.INPUTS)
        .allMatch(i -> gap(inputs.get(i), puzzle.testInputs().get(i)) < TOO_NEAR)) {
      return "You may not evaluate f at the test inputs, or right beside them.";
    }
    String call = "f(" + join(inputs, ", ") + ")";
    try {
      return call + " = " + show(puzzle.formula().at(inputs));
    } catch (ArithmeticException zeroDivisor) {
      return call + " is undefined: it divides by zero.";
    }
  }

  @Override
  protected Verdict onAnswer(Puzzle puzzle, String text) {
    List<BigDecimal> answer = numbers(text, 1);
    return answer.isEmpty()
        ? new Verdict(0, "Give one number, as in '[answer] 2.5'.")
        : Verdict.of(gap(answer.get(0), puzzle.answer()) <= TOLERANCE);
  }

  /** Exactly so many numbers, or else none. Going through doubles bounds their digits. */
  private static List<BigDecimal> numbers(String text, int count) {
    String[] words = text.replace('−', '-').split("[\\s\\h,]+", count + 1);
    boolean valid =
        words.length == count
            && Arrays.stream(words)
                .allMatch(
                    word -> word.matches(NUMBER) && Double.isFinite(Double.parseDouble(word)));
    return valid
        ? Arrays.stream(words).map(word -> BigDecimal.valueOf(Double.parseDouble(word))).toList()
        : List.of();
  }

  private static double gap(BigDecimal x, BigDecimal y) {
    return x.subtract(y).abs().doubleValue();
  }

  private static String join(List<BigDecimal> numbers, String separator) {
    return numbers.stream().map(FunctionGuess::show).collect(Collectors.joining(separator));
  }

  private static String show(BigDecimal number) {
    BigDecimal rounded = number.round(MathContext.DECIMAL64).stripTrailingZeros();
    return Math.abs(rounded.scale()) < 24 ? rounded.toPlainString() : rounded.toString();
  }
}
