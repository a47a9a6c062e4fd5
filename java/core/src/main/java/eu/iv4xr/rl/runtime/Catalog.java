package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Refusal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a server serves, by name. A name from a client is only ever looked up here. */
final class Catalog {
  private final Map<String, EnvironmentSource> sources = new LinkedHashMap<>();
  private final Map<String, String> aliases = new HashMap<>();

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
          "this server does not serve '%s'; it serves %s. Its owner can name others when starting it"
              .formatted(name, String.join(", ", names())));
    }
    return served;
  }

  EnvironmentSource source(String name) {
    return sources.get(name);
  }
}
