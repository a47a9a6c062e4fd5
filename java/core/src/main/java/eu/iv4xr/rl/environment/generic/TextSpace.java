package eu.iv4xr.rl.environment.generic;

import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Strings, with lengths counted in code points as Python counts them.
 *
 * @param charset the allowed characters; empty for all of Unicode
 */
public record TextSpace(int minLength, int maxLength, Optional<String> charset)
    implements RLSpace<String> {
  private static final int LONGEST_SAMPLE = 256;

  public TextSpace {
    if (minLength < 0 || minLength > maxLength) {
      throw new IllegalArgumentException(
          "no text has a length from " + minLength + " to " + maxLength);
    }
    if (charset.isPresent() && charset.get().isEmpty()) {
      throw new IllegalArgumentException("the charset is empty");
    }
  }

  @Override
  public String sample(RandomGenerator random) {
    int[] alphabet =
        charset.map(String::codePoints).orElseGet(() -> IntStream.rangeClosed(' ', '~')).toArray();
    int length = minLength + random.nextInt(Math.min(maxLength - minLength, LONGEST_SAMPLE) + 1);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < length; i++) {
      text.appendCodePoint(alphabet[random.nextInt(alphabet.length)]);
    }
    return text.toString();
  }

  @Override
  public Optional<String> whyOutside(String value, boolean nanAllowed) {
    if (value == null) {
      return Optional.of("it is null");
    }
    int length = value.codePointCount(0, value.length());
    if (length < minLength || length > maxLength) {
      return Optional.of("it has " + length + " characters, not " + minLength + " to " + maxLength);
    }
    return charset.flatMap(
        allowed ->
            value
                .codePoints()
                .filter(c -> allowed.indexOf(c) < 0)
                .mapToObj(c -> "'" + Character.toString(c) + "' is not in the charset")
                .findFirst());
  }
}
