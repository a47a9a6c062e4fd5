package eu.iv4xr.rl.connector;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.MessageDigest;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;

/** Who may connect to an endpoint. */
public interface Access {
  /** Sets up a socket that is about to be bound to {@code address}, or refuses to. */
  void guard(ZContext context, ZMQ.Socket socket, TcpAddress address);

  /** Anyone on this host, and so only on a loopback address. */
  static Access local() {
    return (context, socket, address) -> requireLoopback(address);
  }

  /** Whoever on this host knows a secret, which crosses loopback in the clear (ZeroMQ PLAIN). */
  static Access bySecret(byte[] secret) {
    return (context, socket, address) -> {
      requireLoopback(address);
      socket.setPlainServer(true);
      Gatekeeper.start(context, credential -> MessageDigest.isEqual(credential, secret));
    };
  }

  /** The clients that a server's key file lists, from any host, encrypted (ZeroMQ CURVE). */
  static Access byKeys(Keys keys) {
    byte[] secret = keys.one("secret-key");
    AllowList clients = new AllowList(keys);
    return (context, socket, address) -> {
      socket.setCurveServer(true);
      socket.setCurveSecretKey(secret);
      Gatekeeper.start(context, clients);
    };
  }

  private static void requireLoopback(TcpAddress address) {
    String host = address.host();
    try {
      if (host.equals("*") || !InetAddress.getByName(host).isLoopbackAddress()) {
        throw new IllegalArgumentException(
            "other hosts could reach it, so it needs keys. Run `iv4xrl keygen`, and add --keys keys/server.key");
      }
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("the host " + host + " is unknown", e);
    }
  }
}
