package eu.iv4xr.rl.search;

import eu.iv4xr.rl.search.findings.SetupException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** Objects between a search and the JVM that it has started, over a socket in a private folder. */
final class Channel implements AutoCloseable {
  /** Work for the other JVM's arena. */
  interface Call<T> extends Serializable {
    T on(Arena arena, Arena.Listener<Object> listener);
  }

  /** The end of a call. Any other object that comes back is news for its listener. */
  record Return(Object value, String failure, boolean hung) implements Serializable {}

  private final SocketChannel socket;
  private final ObjectOutputStream out;
  private ObjectInputStream in;

  Channel(SocketChannel socket) throws IOException {
    this.socket = socket;
    out = new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(socket)));
  }

  static UnixDomainSocketAddress address(Path folder) {
    return UnixDomainSocketAddress.of(folder.resolve("socket"));
  }

  void send(Object message) throws IOException {
    out.writeObject(message);
    out.reset();
    out.flush();
  }

  Object receive() throws IOException {
    if (in == null) {
      in = new ObjectInputStream(new BufferedInputStream(Channels.newInputStream(socket)));
    }
    try {
      return in.readObject();
    } catch (ClassNotFoundException e) {
      throw new SetupException("a class is missing: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
