package eu.iv4xr.rl.environment.functionguess;

import eu.iv4xr.rl.environment.generic.NumpyRandom;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** A hidden formula, and its value at test inputs from 1 to 9. */
record Puzzle(Formula formula, List<BigDecimal> testInputs, BigDecimal answer) {
  static Puzzle random(NumpyRandom random) {
    Formula formula = Formula.random(random);
    while (true) {
      List<BigDecimal> inputs =
          Stream.generate(() -> BigDecimal.valueOf(random.integers(1, 10)))
              .limit(Formula.INPUTS)
              .toList();
      try {
        return new Puzzle(formula, inputs, formula.at(inputs));
      } catch (ArithmeticException zeroDivisor) {
        // Draw again. No input occurs twice, so no divisor is zero for most inputs.
      }
    }
  }
}
