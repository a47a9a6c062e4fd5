package eu.iv4xr.rl.coverage;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    classFiles = scope.classFiles(Integer.MAX_VALUE);
    for (String name : classFiles.keySet()) {
      analyse(name);
    }
  }

  public static void main(String[] arguments) throws IOException {
    Scope scope = new Scope();
    Report report = new Report(scope);
    System.out.println(report.bundle("").getBranchCounter().getTotalCount());
    for (int i = 0; Files.exists(Path.of(arguments[1], i + ".exec")); i++) {
      System.out.println(report.add(new File(arguments[1], i + ".exec")));
    }
    report.write(
        new File(arguments[0]), scope.toString(), List.of(arguments).subList(2, arguments.length));
  }

  private void analyse(String name) throws IOException {
    new Analyzer(merged.getExecutionDataStore(), coverage -> analysed.put(name, coverage))
        .analyzeClass(classFiles.get(name), name);
  }

  /** Returns the branches covered so far. Only classes with new probes are analysed again. */
  private int add(File exec) throws IOException {
    merged.load(exec);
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
