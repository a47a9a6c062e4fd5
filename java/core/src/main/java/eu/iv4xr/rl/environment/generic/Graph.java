package eu.iv4xr.rl.environment.generic;

import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A value of a {@link GraphSpace}.
 *
 * @param links two node indices for each edge: edge i runs from {@code links[2 * i]} to {@code
 *     links[2 * i + 1]}
 */
public record Graph<N, E>(List<N> nodes, List<E> edges, int[] links) {
  public Graph {
    Objects.requireNonNull(nodes, "nodes");
    if (links.length != 2 * edges.size()) {
      throw new IllegalArgumentException(
          edges.size() + " edges need twice as many link ends, not " + links.length);
    }
  }

  /** A graph with no edges. */
  public Graph(List<N> nodes) {
    this(nodes, List.of(), new int[0]);
  }

  /** Says which link, if any, ends outside the nodes. */
  public Optional<String> whyDangling() {
    for (int i = 0; i < links.length; i++) {
      if (links[i] < 0 || links[i] >= nodes.size()) {
        return Optional.of("edge " + i / 2 + " links node " + links[i] + " of " + nodes.size());
      }
    }
    return Optional.empty();
  }
}
