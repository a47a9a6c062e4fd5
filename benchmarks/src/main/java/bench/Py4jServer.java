package bench;

import py4j.GatewayServer;

/** Py4J's gateway on a free port, which it prints. */
public final class Py4jServer {
  private Py4jServer() {}

  public static void main(String[] arguments) {
    GatewayServer server = new GatewayServer(null, 0);
    server.start();
    System.out.println(server.getListeningPort());
  }
}
