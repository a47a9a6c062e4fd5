package eu.iv4xr.rl.connector;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** Answers ZeroMQ's question whether a connecting client may come in (ZAP, RFC 27). */
final class Gatekeeper {
  private static final int REQUEST_ID = 1;

  private Gatekeeper() {}

  /**
   * @param admits judges the last credential: PLAIN's password, or CURVE's public key
   */
  static void start(ZContext context, Predicate<byte[]> admits) {
    // Made outside the ZContext, which would close it from another thread.
    ZMQ.Socket handler = context.getContext().socket(SocketType.REP);
    handler.bind("inproc://zeromq.zap.01");
    Thread thread = new Thread(() -> answer(handler, admits), "iv4xrl-gatekeeper");
    thread.setDaemon(true);
    thread.start();
  }

  private static void answer(ZMQ.Socket handler, Predicate<byte[]> admits) {
    try {
      while (true) {
        List<byte[]> request = new ArrayList<>();
        do {
          request.add(handler.recv());
        } while (handler.hasReceiveMore());
        boolean admitted = admits.test(request.get(request.size() - 1));
        handler.sendMore("1.0");
        handler.sendMore(request.get(REQUEST_ID));
        handler.sendMore(admitted ? "200" : "400");
        handler.sendMore("");
        handler.sendMore("");
        handler.send("");
      }
    } catch (ZMQException e) {
      if (e.getErrorCode() != ZMQ.Error.ETERM.getCode()) {
        throw e;
      }
      // Only now: with no handler bound, JeroMQ would admit everyone.
      close(handler);
    }
  }

  private static void close(ZMQ.Socket handler) {
    try {
      handler.close();
    } catch (zmq.ZError.IOException contextEndedFirst) {
      // JeroMQ can finish terminating between queueing this close and signalling it.
    }
  }
}
