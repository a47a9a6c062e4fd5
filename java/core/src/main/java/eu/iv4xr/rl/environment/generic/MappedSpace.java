package eu.iv4xr.rl.environment.generic;

import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * A space whose Java values are converted to and from those of the space that Python sees.
 *
 * @param explain says why a value is outside in the Java value's own terms, where it can
 */
public record MappedSpace<B, T>(
    RLSpace<B> base,
    Function<B, T> decode,
    Function<T, B> encode,
    Function<T, Optional<String>> explain)
    implements RLSpace<T> {

  public MappedSpace(RLSpace<B> base, Function<B, T> decode, Function<T, B> encode) {
    this(base, decode, encode, value -> Optional.empty());
  }

  @Override
  public T sample(RandomGenerator random) {
    return decode.apply(base.sample(random));
  }

  @Override
  public Optional<String> whyOutside(T value, boolean nanAllowed) {
    if (value == null) {
      return Optional.of("it is null");
    }
    Optional<String> fault;
    try {
      fault = base.whyOutside(encode.apply(value), nanAllowed);
    } catch (RuntimeException e) {
      fault = Optional.of("it cannot be encoded: " + e);
    }
    return fault.map(reason -> explain.apply(value).orElse(reason));
  }
}
