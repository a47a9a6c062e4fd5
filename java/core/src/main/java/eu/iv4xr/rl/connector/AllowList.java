package eu.iv4xr.rl.connector;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** The clients that a server's key file lists now, so that a change to it needs no restart. */
final class AllowList implements Predicate<byte[]> {
  private final Path file;
  private List<byte[]> clients;

  AllowList(Keys keys) {
    file = keys.file;
    clients = keys.all("client-key");
  }

  @Override
  public boolean test(byte[] key) {
    // A pipe can be read only once, and a secret may be removed after the start.
    if (Files.isRegularFile(file)) {
      try {
        clients = new Keys(file).all("client-key");
      } catch (IllegalArgumentException e) {
        clients = List.of();
        System.getLogger(AllowList.class.getName())
            .log(System.Logger.Level.WARNING, "no client is admitted: " + e.getMessage());
      }
    }
    return clients.stream().anyMatch(known -> Arrays.equals(known, key));
  }
}
