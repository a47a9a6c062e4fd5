package bench;

import java.util.Map;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;

/** The least that a ZeroMQ bridge can be: a REP socket, an action's byte in, a step's bytes out. */
public final class BareServer {
  private BareServer() {}

  public static void main(String[] arguments) {
    try (ZContext context = new ZContext()) {
      ZMQ.Socket socket = context.createSocket(SocketType.REP);
      socket.bind("tcp://127.0.0.1:*");
      System.out.println(socket.getLastEndpoint());
      if (arguments.length == 0) {
        socket.send(socket.recv());
      }
      byte[] request = socket.recv();
      Peer peer = new Peer(arguments[0], Map.of());
      while (true) {
        socket.send(peer.stepBytes(request[0]).clone());
        request = socket.recv();
      }
    }
  }
}
