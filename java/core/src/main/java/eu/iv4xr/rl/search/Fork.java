package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.testing.episodes.Episode;
import eu.iv4xr.rl.search.findings.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A JVM with an {@link ArenaServer}. Its output goes to this JVM's standard error. */
final class Fork implements AutoCloseable {
  private static final int KEPT_BYTES = 4000;
  private static final long EXIT_SECONDS = 3;

  final Channel channel;
  private final Path folder;
  private final Process process;
  private final Thread pump = new Thread(this::pump, "iv4xrl-output");
  private volatile byte[] last = new byte[0];

  /**
   * @param command starts the JVM, given one more argument
   */
  Fork(List<String> command, Duration timeout) throws IOException {
    folder = Files.createTempDirectory("iv4xrl-");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(Channel.address(folder)).configureBlocking(false);
      List<String> line = Stream.concat(command.stream(), Stream.of(folder.toString())).toList();
      process = new ProcessBuilder(line).redirectErrorStream(true).start();
      process.getOutputStream().close();
      pump.setDaemon(true);
      pump.start();
      long start = System.nanoTime();
      SocketChannel socket;
      while ((socket = server.accept()) == null) {
        if (!process.isAlive() || System.nanoTime() - start > timeout.toNanos()) {
          String how = process.isAlive() ? "did not start in time" : "ended with status " + end();
          close();
          throw new SetupException("the JVM " + how + " while starting:\n" + lastOutput(), null);
        }
        LockSupport.parkNanos(2_000_000);
      }
      channel = new Channel(socket);
    }
  }

  private void pump() {
    byte[] buffer = new byte[1 << 16];
    try (InputStream output = process.getInputStream()) {
      for (int count; (count = output.read(buffer)) > 0; ) {
        System.err.write(buffer, 0, count);
        System.err.flush();
        byte[] all =
            ByteBuffer.allocate(last.length + count).put(last).put(buffer, 0, count).array();
        last = Arrays.copyOfRange(all, Math.max(0, all.length - KEPT_BYTES), all.length);
      }
    } catch (IOException closed) {
      // Ending the process closes its stream.
    }
  }

  String lastOutput() {
    return new String(last, StandardCharsets.UTF_8).strip();
  }

  /** Gives a JVM that is ending a moment to do so, and returns its exit status. */
  int end() {
    try {
      if (process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS)) {
        pump.join(200);
      }
      return kill();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return kill();
    }
  }

  private int kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    return process.destroyForcibly().onExit().join().exitValue();
  }

  /** The episodes that were under way when the JVM ended. */
  List<Episode> episodes() throws IOException {
    List<Episode> episodes = new ArrayList<>();
    for (Path file : files()) {
      if (file.toString().endsWith(".journal")) {
        Journal.read(file).ifPresent(episodes::add);
      }
    }
    return episodes;
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  @Override
  public void close() throws IOException {
    kill();
    if (channel != null) {
      channel.close();
    }
    for (Path file : files()) {
      Files.delete(file);
    }
    Files.delete(folder);
  }
}
