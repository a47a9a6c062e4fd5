package eu.iv4xr.rl.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;

/** An embedded server against protocol/vectors.txt, which pytest holds the Python client to. */
class ProtocolVectorsTest {
  static final Path VECTORS = Path.of("../../protocol/vectors.txt");

  static EnvironmentServer serve() {
    EnvironmentServer.Builder builder = EnvironmentServer.builder().address("tcp://127.0.0.1:*");
    VectorEnvironment.all().forEach(builder::serve);
    return builder.start();
  }

  static String hex(String line) {
    return line.substring(1).replace(" ", "");
  }

  @Test
  void theServerAnswersEachRequestByteForByte() throws IOException {
    int conversations = 0;
    try (EnvironmentServer server = serve();
        ZContext context = new ZContext()) {
      ZMQ.Socket client = null;
      for (String line : Files.readAllLines(VECTORS)) {
        if (line.startsWith("=")) {
          client = context.createSocket(SocketType.DEALER);
          client.setReceiveTimeOut(20_000);
          // JeroMQ now and then never reads a connection that it has made; this makes it retry.
          client.setHandshakeIvl(1000);
          client.connect(server.address());
          conversations++;
        } else if (line.startsWith(">")) {
          client.send(HexFormat.of().parseHex(hex(line)));
        } else if (line.startsWith("<")) {
          assertEquals(hex(line), HexFormat.of().formatHex(client.recv()));
        }
      }
    }
    assertEquals(VectorEnvironment.all().size() + 1, conversations);
  }
}
