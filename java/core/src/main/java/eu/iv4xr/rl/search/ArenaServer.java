package eu.iv4xr.rl.search;

import eu.iv4xr.rl.search.findings.Evidence;
import eu.iv4xr.rl.search.findings.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** The JVM that a {@link ForkedArena} starts. Its argument is the folder that the two share. */
public final class ArenaServer {
  private ArenaServer() {}

  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    try (Channel channel = new Channel(SocketChannel.open(Channel.address(folder)))) {
      LocalArena arena = new LocalArena((Settings) channel.receive(), folder);
      while (channel.receive() instanceof Channel.Call<?> call) {
        channel.send(answer(call, arena, channel));
      }
    } catch (IOException | UncheckedIOException searchHasEnded) {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
    } finally {
      // The system's threads must not keep this JVM alive.
      Runtime.getRuntime().halt(0);
    }
  }

  private static Channel.Return answer(Channel.Call<?> call, LocalArena arena, Channel channel) {
    try {
      Object value = call.on(arena, news -> tell(channel, news));
      return new Channel.Return(value, null, arena.hasHung());
    } catch (SetupException e) {
      String cause = e.getCause() == null ? "" : "\n" + Evidence.of(e.getCause()).details();
      return new Channel.Return(null, e.getMessage() + cause.stripTrailing(), false);
    } catch (RuntimeException | LinkageError e) {
      return new Channel.Return(null, Evidence.of(e).details(), false);
    }
  }

  private static double tell(Channel channel, Object news) {
    try {
      channel.send(news);
      return (Double) channel.receive();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
