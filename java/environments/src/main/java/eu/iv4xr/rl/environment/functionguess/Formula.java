package eu.iv4xr.rl.environment.functionguess;

import eu.iv4xr.rl.environment.generic.NumpyRandom;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** An expression over four inputs. It is decimal, so that 0.1 + 0.2 − 0.3 is a zero divisor. */
sealed interface Formula {
  int INPUTS = 4;

  /**
   * @throws ArithmeticException if a divisor is zero
   */
  BigDecimal at(List<BigDecimal> inputs);

  /** Uses each input once, and squares one in four on average. */
  static Formula random(NumpyRandom random) {
    return over(random.permutation(INPUTS), 0, INPUTS, random);
  }

  private static Formula over(int[] inputs, int from, int to, NumpyRandom random) {
    if (to - from == 1) {
      return new Input(inputs[from], random.integers(4) == 0 ? 2 : 1);
    }
    int split = random.integers(from + 1, to);
    return new Operation(
        over(inputs, from, split, random),
        "+-*/".charAt(random.integers(4)),
        over(inputs, split, to, random));
  }

  record Input(int index, int power) implements Formula {
    @Override
    public BigDecimal at(List<BigDecimal> inputs) {
      return inputs.get(index).pow(power);
    }
  }

  record Operation(Formula left, char sign, Formula right) implements Formula {
    @Override
    public BigDecimal at(List<BigDecimal> inputs) {
      BigDecimal x = left.at(inputs);
      BigDecimal y = right.at(inputs);
      return switch (sign) {
        case '+' -> x.add(y, MathContext.DECIMAL128);
        case '-' -> x.subtract(y, MathContext.DECIMAL128);
        case '*' -> x.multiply(y, MathContext.DECIMAL128);
        default -> x.divide(y, MathContext.DECIMAL128);
      };
    }
  }
}
