package eu.iv4xr.rl.search.findings;

import com.fasterxml.jackson.jr.ob.JSON;
import eu.iv4xr.rl.environment.testing.Replay;
import eu.iv4xr.rl.environment.testing.episodes.Episode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The episodes that earlier searches found, a file each, as protocol/search.md specifies. */
public final class KeptFindings {
  private static final int FORMAT = 1;

  private final Path folder;

  public KeptFindings(Path folder) {
    this.folder = folder;
  }

  /** In the order of their files' names. */
  public List<Episode> episodes() {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().matches("[^.].*\\.json"))
          .sorted()
          .map(KeptFindings::read)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + folder + ": " + e, e);
    }
  }

  private static Episode read(Path file) {
    Map<String, Object> data;
    try {
      data = JSON.std.mapFrom(Files.readString(file));
    } catch (IOException e) {
      throw new SetupException("cannot read the kept finding " + file + "; mend or delete it", e);
    }
    if (data != null
        && Objects.equals(data.get("format"), FORMAT)
        && data.get("seed") instanceof Number seed
        && seed.longValue() >= 0
        && data.get("actions") instanceof List<?> actions) {
      return new Episode(seed.longValue(), new ArrayList<>(actions));
    }
    throw new SetupException(
        file + " is not a kept finding of format " + FORMAT + "; delete it, or upgrade iv4xrl",
        null);
  }

  /** A file is named after its actions, so that a finding which comes back is kept once. */
  public void keep(Finding finding) {
    Episode episode = finding.episode();
    Map<String, Object> data =
        Replay.map(
            "format", FORMAT,
            "title", finding.fault().title(),
            "seed", episode.seed(),
            "actions", episode.actions(),
            "descriptions", finding.steps());
    int hash = (episode.seed() + " " + episode.actions()).hashCode();
    Report.replace(folder.resolve(HexFormat.of().toHexDigits(hash) + ".json"), Report.json(data));
  }
}
