package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Kind;
import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.connector.lane.LaneWish;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.reflect.Binding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Feeds bytes to everything that decodes a request, for Jazzer: {@code make fuzz}. The first byte
 * picks an environment and a batch size, and the rest is a ZeroMQ message. Any answer but a reply,
 * a refusal or a complaint about the action is a finding.
 */
public final class RequestFuzzer {
  private static final List<Supplier<RLEnvironment<?, ?>>> ENVIRONMENTS =
      List.copyOf(VectorEnvironment.all().values());
  private static final Limits LIMITS = new Limits(Map.of(Limit.INSTANCES, 4));

  private RequestFuzzer() {}

  /** Every request of the protocol's vectors, for every environment. */
  static List<byte[]> seeds(Path vectors) throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String line : Files.readAllLines(vectors)) {
      for (int first = 0; line.startsWith(">") && first < 2 * ENVIRONMENTS.size(); first++) {
        seeds.add(
            HexFormat.of().parseHex("%02x%s".formatted(first, line.substring(1).replace(" ", ""))));
      }
    }
    return seeds;
  }

  /** Writes the seeds of the vectors' file to a corpus folder. */
  public static void main(String[] arguments) throws IOException {
    Path corpus = Files.createDirectories(Path.of(arguments[1]));
    for (byte[] seed : seeds(Path.of(arguments[0]))) {
      Files.write(corpus.resolve("seed" + Arrays.hashCode(seed)), seed);
    }
  }

  public static void fuzzerTestOneInput(byte[] data) {
    if (data.length > 0) {
      Request.parse(Arrays.copyOfRange(data, 1, data.length))
          .ifPresent(request -> serve(data[0] & 0xff, request));
    }
  }

  private static void serve(int choice, Request request) {
    EnvironmentSource source =
        new EnvironmentSource.Supplied(ENVIRONMENTS.get(choice / 2 % ENVIRONMENTS.size()));
    Map<String, Object> asked = choice % 2 == 1 ? Map.of("count", 2L) : Map.of();
    Opening opening = (Opening) Binding.convert(Opening.class, asked);
    Batch batch = opening.open(source, LIMITS, "fuzz");
    try (batch) {
      Requests requests = new Requests(batch, LIMITS);
      ByteBuffer frame = ByteBuffer.allocate(batch.replyBytes()).order(ByteOrder.LITTLE_ENDIAN);
      requests.transition(new Request(Kind.RESET, frame, Header.NO_TAIL), frame);
      switch (request.kind()) {
        case OPEN -> LIMITS.arguments(Opening.class, request);
        case OFFER_LANE -> LIMITS.arguments(LaneWish.class, request);
        case RESET, STEP, RECV -> requests.transition(request, frame);
        default -> requests.answer(request);
      }
    } catch (Refusal expected) {
      return;
    } catch (InstanceFailure e) {
      if (e.getCause() != null) {
        throw e;
      }
    } finally {
      LIMITS.release(Limit.INSTANCES, batch.size());
    }
  }
}
