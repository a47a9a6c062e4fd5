package eu.iv4xr.rl.environment.grid;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.Gson;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GridWorldTest {
  private record Reference(List<Trace> traces) {}

  private record Trace(int size, long seed, List<List<Object>> rows) {}

  private static List<Double> cell(long[] cell) {
    return List.of((double) cell[0], (double) cell[1]);
  }

  @Test
  void episodesEqualThoseOfGymnasiumsTutorial() throws IOException {
    Reference reference =
        new Gson()
            .fromJson(
                Files.readString(Path.of("../../python/tests/data/gridworld.json")),
                Reference.class);
    assertEquals(3, reference.traces().size());
    for (Trace trace : reference.traces()) {
      var runner = new EnvironmentRunner<>(new GridWorld(new GridWorld.Config(trace.size())));
      runner.environment().random().seed(BigInteger.valueOf(trace.seed()));
      for (List<Object> row : trace.rows()) {
        var step = row.get(0) instanceof Double action ? runner.step(action.intValue()) : null;
        GridWorld.Observation seen = step == null ? runner.reset() : step.observation();
        assertEquals(
            row,
            Arrays.<Object>asList(
                row.get(0),
                cell(seen.agent()),
                cell(seen.target()),
                step == null ? null : step.reward(),
                step == null ? null : step.terminated(),
                runner.info().get("distance")));
      }
    }
  }

  @Test
  void thePictureAndTheTextShowTheAgentAndTheTarget() {
    GridWorld world = new GridWorld();
    new EnvironmentRunner<>(world).reset(42);
    BufferedImage picture = world.render();
    assertEquals(
        List.of(Color.BLUE, Color.RED, Color.WHITE, Color.BLACK),
        Stream.of(
                picture.getRGB(51, 358),
                picture.getRGB(358, 256),
                picture.getRGB(51, 51),
                picture.getRGB(102, 51))
            .map(Color::new)
            .toList());
    assertEquals(
        List.of(". . . T .", "A . . . ."), world.renderText().lines().toList().subList(2, 4));
  }
}
