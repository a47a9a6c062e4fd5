package eu.iv4xr.rl.tools;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Gives javac its sources without their byte order marks, and notes what it looks at. */
final class SourceFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
  private final Set<Path> inputs = new LinkedHashSet<>();

  SourceFiles(StandardJavaFileManager files) {
    super(files);
  }

  /** The files that were read, and the folders in which a package was sought, there or not. */
  Set<Path> inputs() {
    return inputs;
  }

  JavaFileObject open(Path path) {
    return new Source(fileManager.getJavaFileObjects(path).iterator().next());
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
      throws IOException {
    List<JavaFileObject> files = new ArrayList<>();
    for (JavaFileObject file : super.list(location, packageName, kinds, recurse)) {
      files.add(file.getKind() == JavaFileObject.Kind.SOURCE ? new Source(file) : file);
    }
    if (location == StandardLocation.SOURCE_PATH || location == StandardLocation.CLASS_PATH) {
      // These include the jars that a manifest names.
      for (Path root : fileManager.getLocationAsPaths(location)) {
        inputs.add(Files.isDirectory(root) ? root.resolve(packageName.replace('.', '/')) : root);
      }
    }
    return files;
  }

  /** Hides {@code module-info.java}: the classes will run on the class path. */
  @Override
  public JavaFileObject getJavaFileForInput(
      Location location, String className, JavaFileObject.Kind kind) throws IOException {
    return location == StandardLocation.SOURCE_PATH && className.equals("module-info")
        ? null
        : super.getJavaFileForInput(location, className, kind);
  }

  @Override
  public String inferBinaryName(Location location, JavaFileObject file) {
    return super.inferBinaryName(location, file instanceof Source source ? source.plain() : file);
  }

  @Override
  public boolean isSameFile(FileObject a, FileObject b) {
    return a.toUri().equals(b.toUri());
  }

  private final class Source extends ForwardingJavaFileObject<JavaFileObject> {
    Source(JavaFileObject file) {
      super(file);
    }

    JavaFileObject plain() {
      return fileObject;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
      Path path = fileManager.asPath(fileObject);
      inputs.add(path);
      try {
        return Files.readString(path).replaceFirst("^\uFEFF", "");
      } catch (CharacterCodingException e) {
        throw new IOException("it is not UTF-8; save it as UTF-8", e);
      }
    }

    @Override
    public String toString() {
      return fileObject.getName();
    }
  }
}
