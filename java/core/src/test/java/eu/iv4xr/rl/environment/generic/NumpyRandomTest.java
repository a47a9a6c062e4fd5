package eu.iv4xr.rl.environment.generic;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NumpyRandomTest {
  @Test
  void interleavedCallsMatchNumpyForSeedsOfAnySize() throws IOException {
    String vectors;
    try (InputStream in = getClass().getResourceAsStream("numpy_vectors.txt")) {
      vectors = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
    NumpyRandom random = new NumpyRandom();
    int seeds = 0;
    for (String line : vectors.lines().toList()) {
      String[] call = line.substring(0, line.indexOf('=')).split(" ", -1);
      String expected = line.substring(line.indexOf('=') + 1).strip();
      switch (call[0]) {
        case "seed" -> {
          random.seed(new BigInteger(call[1]));
          seeds++;
        }
        case "random" -> assertEquals(Double.parseDouble(expected), random.random(), line);
        case "uniform" ->
            assertEquals(
                Double.parseDouble(expected),
                random.uniform(Double.parseDouble(call[1]), Double.parseDouble(call[2])),
                line);
        case "integers" ->
            assertEquals(
                expected,
                words(
                    Stream.generate(
                            () -> random.integers(Long.parseLong(call[1]), Long.parseLong(call[2])))
                        .limit(5)),
                line);
        case "permutation" ->
            assertEquals(
                expected,
                words(IntStream.of(random.permutation(Integer.parseInt(call[1]))).boxed()),
                line);
        default -> {
          List<Integer> items =
              new ArrayList<>(IntStream.range(0, Integer.parseInt(call[1])).boxed().toList());
          random.shuffle(items);
          assertEquals(expected, words(items.stream()), line);
        }
      }
    }
    assertEquals(4, seeds);
  }

  private static String words(Stream<?> values) {
    return values.map(String::valueOf).collect(Collectors.joining(" "));
  }

  @Test
  void aCopyContinuesTheStreamWithItsBufferedHalf() {
    NumpyRandom original = new NumpyRandom(3);
    original.integers(10);
    NumpyRandom copy = new NumpyRandom();
    copy.copyFrom(original);
    assertArrayEquals(original.permutation(20), copy.permutation(20));
  }

  @Test
  void aNegativeSeedAndAnEmptyRangeAreRefused() {
    assertThrows(IllegalArgumentException.class, () -> new NumpyRandom(-1));
    assertThrows(IllegalArgumentException.class, () -> new NumpyRandom(0).integers(3, 3));
  }
}
