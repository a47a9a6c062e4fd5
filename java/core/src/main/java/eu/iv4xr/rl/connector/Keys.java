package eu.iv4xr.rl.connector;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.zeromq.ZMQ;

/**
 * A key file from {@code iv4xrl keygen}: lines of {@code name = "40 characters of Z85"}. Each holds
 * a {@code public-key} and a {@code secret-key}; a server's adds a {@code client-key} for each
 * client that it admits, and a client's the {@code server-key} that it trusts.
 */
public final class Keys {
  private static final Pattern ENTRY =
      Pattern.compile(
          "(\\w+-key)\\s*=\\s*\"([0-9a-zA-Z.\\-:+=^!/*?&<>()\\[\\]{}@%$#]{40})\"\\s*(#.*)?");

  final Path file;
  private final Map<String, List<byte[]>> keys = new HashMap<>();

  /**
   * @throws IllegalArgumentException if the file cannot be read, naming any line that is wrong
   */
  public Keys(Path file) {
    this.file = file;
    List<String> lines;
    try {
      lines =
          new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
              .replace("\uFEFF", "")
              .lines()
              .toList();
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read the key file " + file + ": " + e, e);
    }
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).strip();
      Matcher entry = ENTRY.matcher(line);
      if (entry.matches()) {
        keys.computeIfAbsent(entry.group(1), name -> new ArrayList<>())
            .add(ZMQ.Curve.z85Decode(entry.group(2)));
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        // The line itself may hold a secret.
        throw new IllegalArgumentException(
            file + ", line " + (i + 1) + ": expected name-key = \"40 characters\", in UTF-8");
      }
    }
  }

  /** The keys under a name; there is at least one. */
  public List<byte[]> all(String name) {
    if (!keys.containsKey(name)) {
      throw new IllegalArgumentException(
          file
              + " has no "
              + name
              + "; a server needs server.key from `iv4xrl keygen`, and a client its own file");
    }
    return keys.get(name);
  }

  public byte[] one(String name) {
    return all(name).get(0);
  }
}
