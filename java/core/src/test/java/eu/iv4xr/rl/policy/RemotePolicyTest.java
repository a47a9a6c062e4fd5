package eu.iv4xr.rl.policy;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.generic.RLSpace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Against peers that never answer. Python's tests have the real server. */
class RemotePolicyTest {
  private static String failure(ServerSocket peer, Duration timeout) {
    RemotePolicy.Builder server =
        RemotePolicy.at("tcp://127.0.0.1:" + peer.getLocalPort()).timeout(timeout);
    RLSpace<Integer> space = RLSpace.discrete(2);
    return assertThrows(PolicyException.class, () -> server.connect(space, space)).getMessage();
  }

  private static ServerSocket silent() throws IOException {
    return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  }

  @Test
  void aConnectionThatBringsNoGreetingIsReplacedUntilTheTimeout() throws IOException {
    try (ServerSocket peer = silent()) {
      var message = CompletableFuture.supplyAsync(() -> failure(peer, Duration.ofSeconds(2)));
      peer.setSoTimeout(30_000);
      try (Socket first = peer.accept();
          Socket second = peer.accept()) {
        assertTrue(first.getPort() != second.getPort());
        assertTrue(message.join().contains("no reply in 2.0 s"), message.join());
      }
    }
  }

  @Test
  void anInterruptEndsTheWaitAndStaysSet() throws IOException {
    try (ServerSocket peer = silent()) {
      Thread.currentThread().interrupt();
      String message = failure(peer, Duration.ofDays(1));
      assertTrue(Thread.interrupted());
      assertTrue(message.contains("interrupted"), message);
    }
  }

  @Test
  void anAddressWithoutItsSchemeIsRefused() {
    assertThrows(IllegalArgumentException.class, () -> RemotePolicy.at("127.0.0.1:5556"));
  }
}
