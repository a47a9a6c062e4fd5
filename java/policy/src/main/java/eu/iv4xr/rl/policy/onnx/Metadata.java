package eu.iv4xr.rl.policy.onnx;

import eu.iv4xr.rl.connector.encoding.SpaceDescription;
import eu.iv4xr.rl.environment.generic.RLSpace;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an exported file says of itself, as protocol/policy.md specifies. */
record Metadata(Map<String, String> entries) {
  private static final List<String> FORMATS = List.of("1", "2");

  /** The parts of a space in Java's order, and their paths in the order of the file's tensors. */
  record Match(Map<String, Part> parts, List<String> tensorOrder) {}

  Metadata {
    String format = entries.get("iv4xrl.format");
    if (format == null) {
      throw new IllegalArgumentException(
          "it is an ONNX model that does not describe its spaces; write it with `iv4xrl export`");
    }
    if (!FORMATS.contains(format)) {
      throw new IllegalArgumentException(
          "it has format %s, and this release reads formats %s; upgrade iv4xrl-policy"
              .formatted(format, String.join(" and ", FORMATS)));
    }
  }

  boolean maskRequired() {
    return "required".equals(entries.get("iv4xrl.mask"));
  }

  /**
   * Throws unless the file was made for this space.
   *
   * @param role "observation" or "action"
   */
  Match match(String role, RLSpace<?> space) {
    Map<String, Part> declared = Part.allOf(role, SpaceDescription.of(space));
    Map<String, Part> stored = stored(role);
    if (!stored.keySet().equals(declared.keySet())) {
      throw mismatch("the file has " + stored.keySet() + ", but Java has " + declared.keySet());
    }
    stored.forEach(
        (path, part) -> {
          Optional<String> difference = part.differenceFrom(declared.get(path));
          if (difference.isPresent()) {
            throw mismatch(path + difference.get());
          }
        });
    return new Match(declared, List.copyOf(stored.keySet()));
  }

  private Map<String, Part> stored(String role) {
    String key = "iv4xrl." + role + "_space";
    try {
      return Part.allOf(role, Base64.getDecoder().decode(entries.get(key)));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException("its entry " + key + " is damaged; export it again", e);
    }
  }

  private static IllegalArgumentException mismatch(String how) {
    return new IllegalArgumentException(
        "it was made for other spaces: "
            + how
            + "; use the environment and the config that it was trained on");
  }
}
