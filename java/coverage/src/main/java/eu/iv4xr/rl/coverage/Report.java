package eu.iv4xr.rl.coverage;

import eu.iv4xr.rl.search.probes.CoverageMeter;
import eu.iv4xr.rl.search.probes.Scope;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IBundleCoverage;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.tools.ExecFileLoader;
import org.jacoco.report.DirectorySourceFileLocator;
import org.jacoco.report.FileMultiReportOutput;
import org.jacoco.report.IReportVisitor;
import org.jacoco.report.MultiReportVisitor;
import org.jacoco.report.MultiSourceFileLocator;
import org.jacoco.report.html.HTMLFormatter;
import org.jacoco.report.xml.XMLFormatter;

/**
 * Writes JaCoCo's report of the classes in scope on this JVM's class path.
 *
 * <p>The arguments are the report's folder, a folder of 0.exec, 1.exec and so on, and any source
 * folders. It prints the number of branches, and then how many were covered up to each exec file.
 */
public final class Report {
  private static final int TAB_WIDTH = 4;

  private final Map<String, byte[]> classFiles;
  private final ExecFileLoader merged = new ExecFileLoader();
  private final Map<String, IClassCoverage> analysed = new HashMap<>();
  private final Map<Long, boolean[]> analysedProbes = new HashMap<>();

  private Report(Scope scope) throws IOException {
    classFiles = scope.classFiles();
    for (String name : classFiles.keySet()) {
      analyse(name);
    }
  }

  public static void main(String[] arguments) throws IOException {
    List<byte[]> dumps = new ArrayList<>();
    while (Files.exists(Path.of(arguments[1], dumps.size() + ".exec"))) {
      dumps.add(Files.readAllBytes(Path.of(arguments[1], dumps.size() + ".exec")));
    }
    List<String> sources = List.of(arguments).subList(2, arguments.length);
    CoverageMeter.Branches branches = write(Agent.scope(), dumps, Path.of(arguments[0]), sources);
    System.out.println(branches.total());
    branches.covered().forEach(System.out::println);
  }

  static CoverageMeter.Branches write(
      Scope scope, List<byte[]> dumps, Path folder, List<String> sources) throws IOException {
    Report report = new Report(scope);
    int total = report.bundle("").getBranchCounter().getTotalCount();
    List<Integer> covered = new ArrayList<>();
    for (byte[] dump : dumps) {
      covered.add(report.add(dump));
    }
    report.write(folder.toFile(), scope.toString(), sources);
    return new CoverageMeter.Branches(total, covered);
  }

  private void analyse(String name) throws IOException {
    new Analyzer(merged.getExecutionDataStore(), coverage -> analysed.put(name, coverage))
        .analyzeClass(classFiles.get(name), name);
  }

  /** Returns the branches covered so far. Only classes with new probes are analysed again. */
  private int add(byte[] exec) throws IOException {
    merged.load(new ByteArrayInputStream(exec));
    for (ExecutionData data : merged.getExecutionDataStore().getContents()) {
      boolean[] before = analysedProbes.put(data.getId(), data.getProbes().clone());
      if (!Arrays.equals(before, data.getProbes()) && classFiles.containsKey(data.getName())) {
        analyse(data.getName());
      }
    }
    return analysed.values().stream().mapToInt(c -> c.getBranchCounter().getCoveredCount()).sum();
  }

  private IBundleCoverage bundle(String title) {
    CoverageBuilder builder = new CoverageBuilder();
    analysed.values().forEach(builder::visitCoverage);
    return builder.getBundle(title);
  }

  private void write(File folder, String title, List<String> sourceFolders) throws IOException {
    merged.save(new File(folder, "jacoco.exec"), false);
    MultiSourceFileLocator sources = new MultiSourceFileLocator(TAB_WIDTH);
    for (String source : sourceFolders) {
      sources.add(new DirectorySourceFileLocator(new File(source), "UTF-8", TAB_WIDTH));
    }
    IReportVisitor visitor =
        new MultiReportVisitor(
            List.of(
                new HTMLFormatter().createVisitor(new FileMultiReportOutput(folder)),
                new XMLFormatter()
                    .createVisitor(Files.newOutputStream(folder.toPath().resolve("jacoco.xml")))));
    visitor.visitInfo(
        merged.getSessionInfoStore().getInfos(), merged.getExecutionDataStore().getContents());
    visitor.visitBundle(bundle(title), sources);
    visitor.visitEnd();
  }
}
