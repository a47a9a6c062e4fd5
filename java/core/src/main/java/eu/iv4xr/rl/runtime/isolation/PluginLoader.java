package eu.iv4xr.rl.runtime.isolation;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.net.URLStreamHandlerFactory;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Manifest;

/** Stands in for a system's own {@code URLClassLoader}, whose classes may use its static fields. */
public class PluginLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  /** A jar or a folder. */
  private record Origin(CodeSource source, Manifest manifest) {}

  private final Map<String, Origin> origins = new ConcurrentHashMap<>();

  public PluginLoader(URL[] urls, ClassLoader parent) {
    super(urls, parent);
  }

  public PluginLoader(URL[] urls, ClassLoader parent, URLStreamHandlerFactory factory) {
    super(urls, parent, factory);
  }

  public PluginLoader(String name, URL[] urls, ClassLoader parent) {
    super(name, urls, parent);
  }

  public PluginLoader(
      String name, URL[] urls, ClassLoader parent, URLStreamHandlerFactory factory) {
    super(name, urls, parent, factory);
  }

  public static URLClassLoader newInstance(URL[] urls, ClassLoader parent) {
    return new PluginLoader(urls, parent);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    URL url = findResource(name.replace('.', '/') + ".class");
    if (url == null) {
      throw new ClassNotFoundException(name);
    }
    try {
      URLConnection connection = url.openConnection();
      connection.setUseCaches(false);
      try (InputStream in = connection.getInputStream()) {
        byte[] bytes = in.readAllBytes();
        return define(name, url, Loading.adapt(this, bytes, 0, bytes.length));
      }
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  /** Gives a class the package, the source and the signers of the file that it was made from. */
  final Class<?> define(String name, URL file, byte[] bytes) throws IOException {
    Origin origin = originOf(name, file);
    String packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
    synchronized (origins) {
      if (origin.manifest != null && getDefinedPackage(packageName) == null) {
        definePackage(packageName, origin.manifest, origin.source.getLocation());
      }
    }
    return defineClass(name, bytes, 0, bytes.length, origin.source);
  }

  private Origin originOf(String name, URL file) throws IOException {
    String url = file.toString();
    boolean inJar = url.startsWith("jar:");
    int end = inJar ? url.lastIndexOf("!/") : url.length();
    for (int i = inJar ? 0 : name.split("\\.", -1).length; i > 0; i--) {
      end = url.lastIndexOf('/', end - 1);
    }
    String root = url.substring(0, end + 1);
    if (!origins.containsKey(root)) {
      origins.putIfAbsent(root, open(file, root));
    }
    return origins.get(root);
  }

  @SuppressWarnings("deprecation") // URI.toURL would lose a handler that is the loader's own.
  private static Origin open(URL file, String root) throws IOException {
    if (!(file.openConnection() instanceof JarURLConnection connection)) {
      return new Origin(new CodeSource(new URL(file, root), (CodeSigner[]) null), null);
    }
    connection.setUseCaches(false);
    try (InputStream entry = connection.getInputStream()) {
      entry.transferTo(OutputStream.nullOutputStream()); // The signers are known only after this.
      return new Origin(
          new CodeSource(connection.getJarFileURL(), connection.getJarEntry().getCodeSigners()),
          connection.getManifest());
    }
  }
}
