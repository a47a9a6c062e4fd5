package eu.iv4xr.rl.policy;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Keys;
import eu.iv4xr.rl.connector.Status;
import eu.iv4xr.rl.connector.TcpAddress;
import eu.iv4xr.rl.connector.encoding.Layout;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.connector.encoding.SpaceDescription;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.policy.PolicyLink.Reply;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A Python function that {@code iv4xrl.serve_policy} serves. After a timeout or the server's death,
 * the next call connects afresh. Threads may share one, and then take turns.
 */
public final class RemotePolicy<O, A> implements Policy<O, A> {
  private static final int OPEN_POLICY = 64;
  private static final int ACT = 65;

  /** An observation travels as a transition, whose reward and two flags stay zero. */
  private static final int OBSERVATION_START = Header.BYTES + Double.BYTES + 2;

  /** Where the server is, and how to reach it. */
  public static final class Builder {
    private final TcpAddress address;
    private final Keys keys;
    private final Duration timeout;

    private Builder(TcpAddress address, Keys keys, Duration timeout) {
      this.address = address;
      this.keys = keys;
      this.timeout = timeout;
    }

    /** A client's file from {@code iv4xrl keygen}, for a server that has keys. */
    public Builder key(Path file) {
      return new Builder(address, new Keys(file), timeout);
    }

    /** How long to wait for each action. The default is 60 seconds. */
    public Builder timeout(Duration timeout) {
      if (timeout.isNegative() || timeout.isZero()) {
        throw new IllegalArgumentException("the timeout is " + timeout + "; it must be positive");
      }
      return new Builder(address, keys, timeout);
    }

    /**
     * @throws PolicyException if no server answers, or it refuses this client or these spaces
     */
    public <O, A> RemotePolicy<O, A> connect(RLEnvironment<O, A> environment) {
      return connect(environment.observationSpace(), environment.actionSpace());
    }

    public <O, A> RemotePolicy<O, A> connect(RLSpace<O> observationSpace, RLSpace<A> actionSpace) {
      return new RemotePolicy<>(this, observationSpace, actionSpace);
    }
  }

  private final Builder server;
  private final PolicyCodec<O, A> codec;
  private final byte[] frame;
  private PolicyLink link;
  private String spacesName;
  private long maxRequestBytes;
  private boolean closed;

  /** Starts to connect to an address such as {@code tcp://127.0.0.1:5556}. */
  public static Builder at(String address) {
    if (address.contains("*")) {
      throw new IllegalArgumentException(address + " is not an address like tcp://127.0.0.1:5556");
    }
    return new Builder(TcpAddress.parse(address), null, Duration.ofSeconds(60));
  }

  private RemotePolicy(Builder server, RLSpace<O> observationSpace, RLSpace<A> actionSpace) {
    this.server = server;
    codec =
        new PolicyCodec<>(
            new Layout<>(observationSpace, 1, OBSERVATION_START),
            new Layout<>(actionSpace, 1, Header.BYTES));
    frame = new byte[Math.toIntExact(codec.observations().end())];
    open();
  }

  private void open() {
    if (link != null) {
      link.close();
    }
    link = PolicyLink.connect(server.address, server.keys, server.timeout);
    Output tail =
        new Output().arrayHeader(2).packed(SpaceDescription.of(codec.observations().space()));
    tail.packed(SpaceDescription.of(codec.actions().space()));
    Reply reply = link.ask(OPEN_POLICY, new byte[Header.BYTES], tail.toBytes());
    try {
      if (reply.status() == Status.ERROR.code) {
        throw link.failure("was refused: " + error(reply).get("message"));
      }
      reply.tail().arrayHeader(2);
      spacesName = reply.tail().string();
      maxRequestBytes = reply.tail().integer();
    } catch (Refusal e) {
      throw link.failure("got a reply that no policy server sends");
    }
  }

  @Override
  public synchronized A act(O observation, boolean[] mask) {
    if (closed) {
      throw new IllegalStateException("the policy is closed");
    }
    if (!link.alive()) {
      open();
    }
    return ask(observation, mask)
        .or(
            () -> {
              open();
              return ask(observation, mask);
            })
        .orElseThrow(() -> link.failure("found the server too busy with clients of other spaces"));
  }

  /** Empty if the server has dropped these spaces to make room for others. */
  private Optional<A> ask(O observation, boolean[] mask) {
    Reply reply = link.ask(ACT, frame, write(observation, mask));
    try {
      if (reply.status() != Status.ERROR.code) {
        return Optional.of(read(reply));
      }
      Map<?, ?> error = error(reply);
      if ("unopened".equals(error.get("kind"))) {
        return Optional.empty();
      }
      throw new PolicyException(String.valueOf(error.get("message")).strip());
    } catch (Refusal e) {
      throw link.failure("got a reply that no policy server sends");
    }
  }

  /** Fills the frame, and returns the tail. */
  private byte[] write(O observation, boolean[] mask) {
    Output tail =
        Output.scratch().arrayHeader(4).nil().arrayHeader(codec.observations().packedParts());
    codec.write(observation, PolicyLink.littleEndian(frame), tail);
    tail.value(
        mask == null ? Map.of("spaces", spacesName) : Map.of("spaces", spacesName, "mask", mask));
    byte[] bytes = tail.nil().toBytes();
    long size = (long) frame.length + bytes.length;
    if (size > maxRequestBytes) {
      throw new IllegalArgumentException(
          "the observation takes %d bytes, over the server's limit of %d (max_message_bytes)"
              .formatted(size, maxRequestBytes));
    }
    return bytes;
  }

  private A read(Reply reply) {
    if (reply.frame().capacity() != codec.actions().end()) {
      throw new Refusal("the frame has another size");
    }
    if (codec.actions().packedParts() > 0) {
      reply.tail().arrayHeader(2);
      reply.tail().nil();
      reply.tail().arrayHeader(codec.actions().packedParts());
    }
    return codec.read(reply.frame(), reply.tail());
  }

  private static Map<?, ?> error(Reply reply) {
    if (reply.tail().value() instanceof Map<?, ?> fields) {
      return fields;
    }
    throw new Refusal("the error is not a map");
  }

  @Override
  public synchronized void close() {
    closed = true;
    link.close();
  }
}
