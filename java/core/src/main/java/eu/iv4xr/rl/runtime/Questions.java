package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.environment.generic.EnvironmentRunner;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RenderMode;
import eu.iv4xr.rl.environment.generic.ResetNeededException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Answers the requests that ask something of each instance, between steps. */
final class Questions {
  record Render(RenderMode mode, Optional<int[]> rows) {
    Render() {
      this(RenderMode.RGB_ARRAY, Optional.empty());
    }
  }

  record Call(String name, List<Object> arguments, Optional<int[]> rows) {
    Call() {
      this("", List.of(), Optional.empty());
    }
  }

  private final Batch batch;
  private final Limits limits;

  Questions(Batch batch, Limits limits) {
    this.batch = batch;
    this.limits = limits;
  }

  byte[] render(Request request) {
    Render render = limits.arguments(Render.class, request);
    return askEach(
        render.rows().orElse(null), runner -> render(started(runner).environment(), render.mode()));
  }

  byte[] state() {
    return askEach(null, EnvironmentRunner::state);
  }

  byte[] call(Call call) {
    return askEach(
        call.rows().orElse(null),
        runner -> ExposedMethods.call(runner.environment(), call.name(), call.arguments()));
  }

  /** All masks as one array, or nil if the environment has none. */
  byte[] masks() {
    List<boolean[]> masks = new ArrayList<>();
    visit(batch.idleRows(null), runner -> masks.add(started(runner).actionMask()));
    return new Output()
        .value(masks.contains(null) ? null : masks.toArray(new boolean[0][]))
        .toBytes();
  }

  private static Object render(RLEnvironment<?, ?> environment, RenderMode mode) {
    if (!environment.renderModes().contains(mode)) {
      throw new Refusal("the environment renders " + environment.renderModes() + ", not " + mode);
    }
    return mode == RenderMode.ANSI
        ? environment.renderText()
        : Pictures.toArray(environment.render());
  }

  private static EnvironmentRunner<?, ?> started(EnvironmentRunner<?, ?> runner) {
    if (runner.phase() == EnvironmentRunner.Phase.NEW) {
      throw new ResetNeededException("there is no episode yet; call reset()");
    }
    return runner;
  }

  /** An array with an answer from each chosen instance. */
  private byte[] askEach(int[] chosen, Function<EnvironmentRunner<?, ?>, Object> question) {
    int[] rows = batch.idleRows(chosen);
    Output out = new Output().arrayHeader(rows.length);
    visit(rows, runner -> out.value(question.apply(runner)));
    return out.toBytes();
  }

  private void visit(int[] rows, Function<EnvironmentRunner<?, ?>, ?> visitor) {
    for (int row : rows) {
      try {
        batch.call(row, visitor);
      } catch (Refusal e) {
        throw e;
      } catch (ResetNeededException e) {
        throw InstanceFailure.resetNeeded(row, e.getMessage());
      } catch (Throwable e) {
        throw new InstanceFailure(List.of(row), e);
      }
    }
  }
}
