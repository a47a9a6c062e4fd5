package eu.iv4xr.rl.tools;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles a source file, with the sources around it that it uses, against this JVM's class path.
 *
 * <p>Arguments: the file, and a folder that gets {@code classes/}, {@code sources.txt} (the files
 * read) and {@code environments.txt} (the environments that the file itself declares).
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
    System.exit(compile(javac, Path.of(arguments[0]), Path.of(arguments[1])) ? 0 : 1);
  }

  private static boolean compile(JavaCompiler javac, Path file, Path out) throws IOException {
    StandardJavaFileManager standard = javac.getStandardFileManager(null, null, null);
    try (SourceFiles files = new SourceFiles(standard)) {
      var units = List.of(files.open(file));
      // Its errors are left for the compilation proper to report.
      var parser = javac.getTask(Writer.nullWriter(), files, null, null, null, units);
      CompilationUnitTree tree = ((JavacTask) parser).parse().iterator().next();
      String packageName = Objects.toString(tree.getPackageName(), "");

      Path classes = Files.createDirectories(out.resolve("classes"));
      standard.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
      standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, roots(file, packageName));
      List<String> options = List.of("-g", "-parameters", "-Xprefer:source", "-implicit:class");
      if (!javac.getTask(null, files, null, options, null, units).call()) {
        return false;
      }
      Files.write(out.resolve("sources.txt"), files.read().stream().map(Path::toString).toList());
      List<String> declared = declared(tree, packageName);
      List<String> own =
          EnvironmentFinder.find(List.of(classes)).stream()
              .filter(name -> declared.stream().anyMatch(top -> (name + "$").startsWith(top + "$")))
              .toList();
      Files.write(out.resolve("environments.txt"), own);
      return true;
    }
  }

  /** The folder that holds the file's package; its own folder if it lies outside such a tree. */
  private static List<Path> roots(Path file, String packageName) {
    Path folder = file.getParent();
    Path packagePath = Path.of(packageName.replace('.', '/'));
    if (!packageName.isEmpty() && folder.endsWith(packagePath)) {
      for (int i = 0; i < packagePath.getNameCount(); i++) {
        folder = folder.getParent();
      }
    }
    return List.of(folder);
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
