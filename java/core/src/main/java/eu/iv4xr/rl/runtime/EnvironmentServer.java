package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Access;
import eu.iv4xr.rl.connector.Endpoint;
import eu.iv4xr.rl.connector.Keys;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Serves environments to Python. Run it with class names as arguments ({@code --help} lists the
 * options), or embed it:
 *
 * <pre>{@code
 * var server = EnvironmentServer.builder().serve("Shop", () -> new ShopEnv(shop)).start();
 * }</pre>
 *
 * Each client gets instances and a thread of its own. The server keeps the JVM alive until closed.
 */
public final class EnvironmentServer implements AutoCloseable {
  static final String DEFAULT_ADDRESS = "tcp://127.0.0.1:5555";

  private final Sessions sessions;
  private final Endpoint endpoint;
  private final List<String> names;

  private EnvironmentServer(Builder builder) {
    names = builder.catalog.names();
    if (names.isEmpty()) {
      throw new IllegalArgumentException("there is nothing to serve; name an environment class");
    }
    Limits limits = new Limits(builder.limits);
    sessions = new Sessions(builder.catalog, limits);
    endpoint =
        new Endpoint(
            builder.address,
            builder.access,
            limits.of(Limit.MESSAGE_BYTES),
            builder.heartbeat,
            sessions);
  }

  public static void main(String[] arguments) {
    ServerCommand.run(arguments);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Where clients connect. */
  public String address() {
    return endpoint.address();
  }

  /** What clients can ask for; the first is the default. */
  public List<String> names() {
    return names;
  }

  /** Disconnects all clients, and gives their environments a moment to close. */
  @Override
  public void close() {
    endpoint.close();
    sessions.endAll();
  }

  /** What to serve, and where. */
  public static final class Builder {
    private final Catalog catalog = new Catalog();
    private final Map<Limit, Integer> limits = new HashMap<>();
    private String address = DEFAULT_ADDRESS;
    private Access access = Access.local();
    private Duration heartbeat = Duration.ofSeconds(30);

    private Builder() {}

    /**
     * Serves a class under its simple name. Instances do not share static fields that can change,
     * with one another or with the application.
     *
     * @param shared classes and packages ({@code com.acme.*}) that are safe to share all the same
     */
    public Builder serve(Class<? extends RLEnvironment<?, ?>> type, String... shared) {
      return serve(
          type.getSimpleName(), type.getName(), new ClassSource(type, List.of(shared), true));
    }

    /** Serves what the application makes, so that an environment can reach its live objects. */
    public Builder serve(String name, Supplier<? extends RLEnvironment<?, ?>> supplier) {
      return serve(name, name, new EnvironmentSource.Supplied(supplier));
    }

    Builder serve(String name, String alias, EnvironmentSource source) {
      catalog.add(name, alias, source);
      return this;
    }

    /** Like the default, {@code tcp://127.0.0.1:5555}. The port {@code *} picks a free one. */
    public Builder address(String address) {
      this.address = address;
      return this;
    }

    public Builder limit(Limit limit, int value) {
      if (value < 1) {
        throw new IllegalArgumentException(
            limit.option() + " is " + value + "; it must be positive");
      }
      limits.put(limit, value);
      return this;
    }

    /**
     * Admits only the clients that a key file from {@code iv4xrl keygen} lists, and encrypts. An
     * address other than loopback needs this.
     */
    public Builder keys(Path serverKeyFile) {
      return access(Access.byKeys(new Keys(serverKeyFile)));
    }

    Builder access(Access access) {
      this.access = access;
      return this;
    }

    /** How long a client's host may be silent before its instances are closed; zero for ever. */
    public Builder heartbeat(Duration heartbeat) {
      if (heartbeat.isNegative() || heartbeat.compareTo(Duration.ofDays(7)) > 0) {
        throw new IllegalArgumentException("the heartbeat must be from 0, for none, to a week");
      }
      this.heartbeat = heartbeat;
      return this;
    }

    /**
     * Starts listening.
     *
     * @throws IllegalArgumentException if the address cannot be used
     */
    public EnvironmentServer start() {
      return new EnvironmentServer(this);
    }
  }
}
