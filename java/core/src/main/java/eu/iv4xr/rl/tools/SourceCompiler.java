package eu.iv4xr.rl.tools;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles source files, with the sources around them that they use, against this JVM's class path.
 *
 * <p>The argument is a folder whose {@code given.txt} lists the files. It gets {@code classes/},
 * {@code environments.txt} (the environments that the given files declare) and {@code inputs.txt}
 * (what the result depends on). The last is left out after annotation processors, which may read
 * anything.
 */
public final class SourceCompiler {
  private SourceCompiler() {}

  public static void main(String[] arguments) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      System.err.println(
          "the Java at "
              + System.getProperty("java.home")
              + " is a runtime with no compiler. Install a JDK and point JAVA_HOME at it, or"
              + " launch a compiled class or jar");
      System.exit(1);
    }
    System.exit(compile(javac, Path.of(arguments[0])) ? 0 : 1);
  }

  private static boolean compile(JavaCompiler javac, Path out) throws IOException {
    StandardJavaFileManager standard = javac.getStandardFileManager(null, null, null);
    try (SourceFiles files = new SourceFiles(standard)) {
      var units = EnvironmentFinder.given(out).stream().map(files::open).toList();
      Set<Path> roots = new LinkedHashSet<>();
      List<String> declared = new ArrayList<>();
      // Its errors are left for the compilation proper to report.
      var parser = javac.getTask(Writer.nullWriter(), files, null, null, null, units);
      for (CompilationUnitTree tree : ((JavacTask) parser).parse()) {
        String packageName = Objects.toString(tree.getPackageName(), "");
        roots.add(root(Path.of(tree.getSourceFile().toUri()), packageName));
        declared.addAll(declared(tree, packageName));
      }

      Path classes = Files.createDirectories(out.resolve("classes"));
      standard.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
      standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, roots);
      List<String> options = List.of("-g", "-parameters", "-Xprefer:source", "-implicit:class");
      JavacTask task = (JavacTask) javac.getTask(null, files, null, options, null, units);
      ProcessorWatch processors = ProcessorWatch.on(task);
      if (!task.call()) {
        return false;
      }
      if (!processors.ran()) {
        Files.write(
            out.resolve("inputs.txt"), files.inputs().stream().map(Path::toString).toList());
      }
      List<String> own =
          EnvironmentFinder.find(List.of(classes)).stream()
              .filter(name -> declared.stream().anyMatch(top -> (name + "$").startsWith(top + "$")))
              .toList();
      Files.write(out.resolve("environments.txt"), own);
      return true;
    }
  }

  /** The folder that holds the file's package; its own folder if it lies outside such a tree. */
  private static Path root(Path file, String packageName) {
    Path folder = file.getParent();
    Path packagePath = Path.of(packageName.replace('.', '/'));
    if (!packageName.isEmpty() && folder.endsWith(packagePath)) {
      for (int i = 0; i < packagePath.getNameCount(); i++) {
        folder = folder.getParent();
      }
    }
    return folder;
  }

  private static List<String> declared(CompilationUnitTree tree, String packageName) {
    List<String> names = new ArrayList<>();
    for (var declaration : tree.getTypeDecls()) {
      if (declaration instanceof ClassTree type) {
        names.add((packageName.isEmpty() ? "" : packageName + ".") + type.getSimpleName());
      }
    }
    return names;
  }
}
