package eu.iv4xr.rl.search.probes;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** JaCoCo, for the report of a search. The coverage jar provides it, as a service. */
public interface CoverageMeter {
  /** Of the branches in scope: how many there are, and how many were covered up to each dump. */
  record Branches(int total, List<Integer> covered) {}

  /** Empty unless the coverage jar is on the class path. */
  static Optional<CoverageMeter> find() {
    return ServiceLoader.load(CoverageMeter.class, CoverageMeter.class.getClassLoader())
        .findFirst();
  }

  /** Takes a class's internal name and its file, and gives the file to use. */
  byte[] instrument(String name, byte[] original);

  /** All that this JVM has reached, as the bytes of a jacoco.exec file. */
  byte[] dump();

  /** Writes JaCoCo's report of some dumps into a folder. */
  Branches report(Scope scope, List<byte[]> dumps, Path folder, List<String> sourceFolders)
      throws IOException;
}
