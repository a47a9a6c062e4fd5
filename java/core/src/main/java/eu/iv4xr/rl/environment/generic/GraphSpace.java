package eu.iv4xr.rl.environment.generic;

import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Graphs of any size, with a value on each node and each edge. */
public record GraphSpace<N, E>(RLSpace<N> nodes, Optional<RLSpace<E>> edges)
    implements RLSpace<Graph<N, E>> {

  @Override
  public Graph<N, E> sample(RandomGenerator random) {
    List<N> someNodes = RLSpace.sequence(nodes).sample(random);
    List<E> someEdges = edges.map(e -> RLSpace.sequence(e).sample(random)).orElse(List.of());
    int[] links = random.ints(2L * someEdges.size(), 0, someNodes.size()).toArray();
    return new Graph<>(someNodes, someEdges, links);
  }

  @Override
  public Optional<String> whyOutside(Graph<N, E> graph, boolean nanAllowed) {
    if (graph == null) {
      return Optional.of("it is null");
    }
    if (edges.isEmpty() && !graph.edges().isEmpty()) {
      return Optional.of("it has edges, but the space has none");
    }
    return Parts.whyAnyOutside("node", nodes, graph.nodes(), nanAllowed)
        .or(() -> edges.flatMap(e -> Parts.whyAnyOutside("edge", e, graph.edges(), nanAllowed)))
        .or(graph::whyDangling);
  }
}
