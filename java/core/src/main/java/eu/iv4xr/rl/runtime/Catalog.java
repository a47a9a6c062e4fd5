package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a server serves, by name. A name from a client is only ever looked up here. */
final class Catalog {
  private static final List<String> LISTS = List.of("bundled.txt", "multi-agent.txt");

  private final Map<String, EnvironmentSource> sources = new LinkedHashMap<>();
  private final Map<String, String> aliases = new HashMap<>();

  /** The bundled environments' class names by their names, the default first. */
  static Map<String, String> bundled() {
    Map<String, String> classes = new LinkedHashMap<>();
    for (String line : LISTS.stream().flatMap(list -> read(list).lines()).toList()) {
      String[] words = line.split(" ", -1);
      classes.put(words[0].replaceFirst("-v\\d+$", ""), words[1]);
    }
    return classes;
  }

  /** The library alone, without the bundled environments, has no lists. */
  private static String read(String name) {
    try (InputStream list = Catalog.class.getResourceAsStream("/META-INF/iv4xrl/" + name)) {
      return list == null ? "" : new String(list.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void add(String name, String alias, EnvironmentSource source) {
    if (sources.putIfAbsent(name, source) != null) {
      throw new IllegalArgumentException(
          "two environments are named " + name + "; write NAME=CLASS for one");
    }
    aliases.put(alias, name);
  }

  List<String> names() {
    return List.copyOf(sources.keySet());
  }

  /** The served name that a client means; with none given, the first. */
  String resolve(Optional<String> wanted) {
    String name = wanted.orElse(names().get(0));
    String served = sources.containsKey(name) ? name : aliases.get(name);
    if (served == null) {
      throw new Refusal(
          "this server does not serve '" + name + "'; it serves " + String.join(", ", names()));
    }
    return served;
  }

  EnvironmentSource source(String name) {
    return sources.get(name);
  }
}
