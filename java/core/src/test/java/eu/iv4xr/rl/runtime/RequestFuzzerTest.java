package eu.iv4xr.rl.runtime;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import eu.iv4xr.rl.environment.generic.NumpyRandom;
import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class RequestFuzzerTest {
  @Test
  void aModeThatTheEnvironmentLacksIsRefused() {
    byte[] render = HexFormat.of().parseHex("0304000000010000000d00000000000000");
    assertDoesNotThrow(() -> RequestFuzzer.fuzzerTestOneInput(render));
  }

  @Test
  void aMutatedRequestIsAnsweredOrRefused() throws IOException {
    NumpyRandom random = new NumpyRandom(0);
    for (byte[] seed : RequestFuzzer.seeds(ProtocolVectorsTest.VECTORS)) {
      for (int round = 0; round < 4; round++) {
        byte[] data = seed.clone();
        data[data.length - 1 - random.integers(Math.max(1, data.length - 17))] =
            (byte) random.nextInt();
        assertDoesNotThrow(
            () -> RequestFuzzer.fuzzerTestOneInput(data), HexFormat.of().formatHex(data));
      }
    }
  }
}
