package eu.iv4xr.rl.connector.lane;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;

/**
 * A lane's file and socket, in a directory private to the user, waiting for the client. The server
 * picks every name, and removes them all on {@link #close}.
 */
public final class LaneOffer implements AutoCloseable {
  private static final Path MEMORY = Path.of("/dev/shm");

  private final Path directory;
  private final boolean ringAlways;
  private ServerSocketChannel listener;
  private LaneFile file;

  /**
   * @throws IOException if this host cannot make a lane
   */
  public LaneOffer(LaneWish wish, int requestBytes, int replyBytes) throws IOException {
    byte[] token = wish.token();
    if (token.length != LaneFile.TOKEN_BYTES) {
      throw new IOException("a token has " + LaneFile.TOKEN_BYTES + " bytes, not " + token.length);
    }
    ringAlways = wish.ringAlways();
    Path parent = Files.isWritable(MEMORY) ? MEMORY : Path.of(System.getProperty("java.io.tmpdir"));
    if (!parent.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      throw new IOException("the lane needs a POSIX file system");
    }
    // A temporary directory is made with mode 700.
    directory = Files.createTempDirectory(parent, "iv4xrl-" + ProcessHandle.current().pid() + "-");
    try (FileChannel channel =
        FileChannel.open(
            directory.resolve("memory"),
            Set.of(
                StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
      file = new LaneFile(channel, token, requestBytes, replyBytes);
      listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
      listener
          .bind(UnixDomainSocketAddress.of(directory.resolve("doorbell")))
          .configureBlocking(false);
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  public Path directory() {
    return directory;
  }

  /** The lane, once the client has connected to the doorbell. */
  public Lane accept(int maxTailBytes) throws IOException {
    SocketChannel socket = listener.accept();
    if (socket == null) {
      throw new IOException("nobody has connected to the doorbell");
    }
    return new Lane(file, new Doorbell(socket), ringAlways, maxTailBytes);
  }

  @Override
  public synchronized void close() {
    try {
      for (Path name :
          List.of(directory.resolve("memory"), directory.resolve("doorbell"), directory)) {
        Files.deleteIfExists(name);
      }
      if (listener != null) {
        listener.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
