package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.testing.episodes.Episode;
import eu.iv4xr.rl.search.findings.SetupException;
import java.io.IOException;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The episode that an instance is playing, in a mapped file, which outlives a crash of the JVM. */
final class Journal {
  private static final int FIRST_BYTES = 1 << 16;

  /** The file begins with the offset of its end, which is 0 between episodes, and the seed. */
  private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES;

  private static final byte WHOLE = 0;
  private static final byte REAL = 1;
  private static final byte TEXT = 2;
  private static final byte LIST = 3;

  private final Path file;
  private ByteBuffer bytes;

  Journal(Path file) {
    this.file = file;
    bytes = map(FIRST_BYTES);
  }

  private ByteBuffer map(long size) {
    try (FileChannel channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return channel.map(FileChannel.MapMode.READ_WRITE, 0, size);
    } catch (IOException e) {
      throw new SetupException("cannot write " + file + ": " + e, e);
    }
  }

  void start(long seed) {
    bytes.clear().putInt(HEADER_BYTES).putLong(seed);
  }

  void add(Object action) {
    int start = bytes.position();
    try {
      write(action);
      bytes.putInt(0, bytes.position());
    } catch (BufferOverflowException full) {
      bytes = map(2L * bytes.capacity()).position(start);
      add(action);
    }
  }

  /** Says that the instance is at rest. */
  void clear() {
    bytes.putInt(0, 0);
  }

  private void write(Object plain) {
    if (plain instanceof Long whole) {
      bytes.put(WHOLE).putLong(whole);
    } else if (plain instanceof Double real) {
      bytes.put(REAL).putDouble(real);
    } else if (plain instanceof String text) {
      byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
      bytes.put(TEXT).putInt(encoded.length).put(encoded);
    } else {
      List<?> items = (List<?>) plain;
      bytes.put(LIST).putInt(items.size());
      for (int i = 0; i < items.size(); i++) {
        write(items.get(i));
      }
    }
  }

  /** The episode that was under way when the file's JVM ended, if there was one. */
  static Optional<Episode> read(Path file) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
    int end = bytes.capacity() < HEADER_BYTES ? 0 : bytes.getInt();
    if (end == 0) {
      return Optional.empty();
    }
    Episode episode = new Episode(bytes.getLong(), new ArrayList<>());
    while (bytes.position() < end) {
      episode.actions().add(read(bytes));
    }
    return Optional.of(episode);
  }

  private static Object read(ByteBuffer bytes) {
    return switch (bytes.get()) {
      case WHOLE -> bytes.getLong();
      case REAL -> bytes.getDouble();
      case TEXT -> {
        byte[] encoded = new byte[bytes.getInt()];
        bytes.get(encoded);
        yield new String(encoded, StandardCharsets.UTF_8);
      }
      default -> Stream.generate(() -> read(bytes)).limit(bytes.getInt()).toList();
    };
  }
}
