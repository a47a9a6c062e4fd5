package eu.iv4xr.rl.coverage;

import eu.iv4xr.rl.search.probes.CoverageMeter;
import eu.iv4xr.rl.search.probes.Scope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** JaCoCo for a search, which loads the system's classes itself and so needs no agent. */
public final class Meter implements CoverageMeter {
  @Override
  public byte[] instrument(String name, byte[] original) {
    return Instrumenter.instrumentOrWarn(name, original);
  }

  @Override
  public byte[] dump() {
    return Probes.executionData();
  }

  @Override
  public Branches report(Scope scope, List<byte[]> dumps, Path folder, List<String> sourceFolders)
      throws IOException {
    return Report.write(scope, dumps, folder, sourceFolders);
  }
}
