package eu.iv4xr.rl.environment.generic;

import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** A space whose Java values are converted to and from those of the space that Python sees. */
public record MappedSpace<B, T>(RLSpace<B> base, Function<B, T> decode, Function<T, B> encode)
    implements RLSpace<T> {

  @Override
  public T sample(RandomGenerator random) {
    return decode.apply(base.sample(random));
  }

  @Override
  public Optional<String> whyOutside(T value, boolean nanAllowed) {
    return value == null
        ? Optional.of("it is null")
        : base.whyOutside(encode.apply(value), nanAllowed);
  }
}
