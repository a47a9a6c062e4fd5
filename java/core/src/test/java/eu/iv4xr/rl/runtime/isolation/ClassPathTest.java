package eu.iv4xr.rl.runtime.isolation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClassPathTest {
  @Test
  void noClassOfTheLibraryIsEverRewritten() throws Exception {
    Path root =
        Path.of(ClassPath.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    ClassPath classPath = new ClassPath(ClassPath.class.getClassLoader(), true);
    try (Stream<Path> files = Files.walk(root)) {
      List<String> names =
          files
              .map(file -> root.relativize(file).toString().replace(File.separatorChar, '/'))
              .filter(file -> file.endsWith(".class"))
              .map(file -> file.substring(0, file.lastIndexOf('.')))
              .toList();
      assertTrue(names.contains("eu/iv4xr/rl/environment/generic/RLEnvironment"));
      assertEquals(List.of(), names.stream().filter(name -> classPath.find(name) != null).toList());
    }
  }
}
