package bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import javax.net.ServerSocketFactory;
import py4j.GatewayServer;

/** Py4J's gateway on a free port, which it prints. */
public final class Py4jServer {
  private Py4jServer() {}

  /** With Nagle's algorithm, a reply of several segments waits 40 ms for an acknowledgement. */
  private static final class NoDelay extends ServerSocketFactory {
    @Override
    public ServerSocket createServerSocket() throws IOException {
      return new ServerSocket() {
        @Override
        public Socket accept() throws IOException {
          Socket socket = super.accept();
          socket.setTcpNoDelay(true);
          return socket;
        }
      };
    }

    @Override
    public ServerSocket createServerSocket(int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public ServerSocket createServerSocket(int port, int backlog) {
      throw new UnsupportedOperationException();
    }

    @Override
    public ServerSocket createServerSocket(int port, int backlog, InetAddress address) {
      throw new UnsupportedOperationException();
    }
  }

  public static void main(String[] arguments) {
    GatewayServer server =
        new GatewayServer.GatewayServerBuilder()
            .javaPort(0)
            .serverSocketFactory(new NoDelay())
            .build();
    server.start();
    System.out.println(server.getListeningPort());
  }
}
