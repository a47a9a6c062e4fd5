package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** The server's command line. */
final class ServerCommand {
  private static final int USAGE_ERROR = 2;

  private ServerCommand() {}

  private static Options options() {
    Options options =
        new Options()
            .addOption(
                null,
                "address",
                true,
                "where to listen (" + EnvironmentServer.DEFAULT_ADDRESS + ")")
            .addOption(
                null,
                "keys",
                true,
                "the server.key file of `iv4xrl keygen`; needed beyond loopback")
            .addOption(
                null, "share", true, "a class or package.* whose static fields instances may share")
            .addOption(
                null,
                "heartbeat",
                true,
                "seconds of silence after which a client's host is gone (30)");
    for (Limit limit : Limit.values()) {
      options.addOption(null, limit.option(), true, limit.meaning + " (" + limit.standard + ")");
    }
    return options
        .addOption(
            null, "launched-by", true, "serve only this process, which sends a secret on stdin")
        .addOption("h", "help", false, "show this");
  }

  static void run(String[] arguments) {
    try {
      CommandLine line =
          DefaultParser.builder().setAllowPartialMatching(false).get().parse(options(), arguments);
      if (line.hasOption("help")) {
        printHelp();
      } else {
        serve(line);
      }
    } catch (ParseException | IllegalArgumentException | IOException e) {
      System.err.println("iv4xrl: " + e.getMessage());
      System.exit(USAGE_ERROR);
    }
  }

  private static void printHelp() {
    System.out.println("Usage: EnvironmentServer [OPTION]... [[NAME=]CLASS]...");
    System.out.println(
        "Serves the classes, or with none the bundled environments. The first is the default.");
    for (Option option : options().getOptions()) {
      System.out.printf("  --%-18s %s%n", option.getLongOpt(), option.getDescription());
    }
  }

  private static void serve(CommandLine line) throws IOException {
    EnvironmentServer.Builder builder = EnvironmentServer.builder();
    if (line.hasOption("launched-by")) {
      Launcher.follow(number(line, "launched-by"));
      builder.access(Access.bySecret(Launcher.readSecret()));
    }
    if (line.hasOption("keys")) {
      builder.keys(Path.of(line.getOptionValue("keys")));
    }
    if (line.hasOption("heartbeat")) {
      builder.heartbeat(Duration.ofSeconds(number(line, "heartbeat")));
    }
    for (Limit limit : Limit.values()) {
      if (line.hasOption(limit.option())) {
        builder.limit(limit, number(line, limit.option()));
      }
    }
    addEnvironments(line, builder);
    EnvironmentServer server =
        builder.address(line.getOptionValue("address", EnvironmentServer.DEFAULT_ADDRESS)).start();
    Runtime.getRuntime().addShutdownHook(new Thread(server::close, "iv4xrl-shutdown"));
    // A launcher reads the address from this line.
    System.out.println(
        "iv4xrl is serving " + String.join(", ", server.names()) + " at " + server.address());
  }

  private static void addEnvironments(CommandLine line, EnvironmentServer.Builder builder) {
    Map<String, String> bundled = Catalog.bundled();
    List<String> shared =
        line.hasOption("share") ? List.of(line.getOptionValues("share")) : List.of();
    boolean lone =
        line.hasOption("launched-by") && "1".equals(line.getOptionValue(Limit.INSTANCES.option()));
    for (String given : line.getArgList().isEmpty() ? bundled.keySet() : line.getArgList()) {
      String[] parts = given.split("=", 2);
      String wanted = parts[parts.length - 1];
      Class<?> type = environmentClass(wanted);
      String name = parts.length == 1 && load(wanted).isPresent() ? type.getSimpleName() : parts[0];
      builder.serve(name, type.getName(), new ClassSource(type, shared, !lone));
    }
  }

  /** The user's own class comes first, even if a bundled environment has its name. */
  static Class<?> environmentClass(String wanted) {
    Map<String, String> bundled = Catalog.bundled();
    return load(wanted)
        .or(() -> Optional.ofNullable(bundled.get(wanted)).flatMap(ServerCommand::load))
        .orElseThrow(() -> notFound(wanted, bundled.keySet()));
  }

  /** Loads a class without initialising it. A nested class may be written with a dot. */
  private static Optional<Class<?>> load(String name) {
    try {
      return Optional.of(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
    } catch (ClassNotFoundException e) {
      int dot = name.lastIndexOf('.');
      return dot < 0
          ? Optional.empty()
          : load(name.substring(0, dot) + "$" + name.substring(dot + 1));
    } catch (LinkageError e) {
      throw new IllegalArgumentException(
          "cannot load " + name + " on Java " + Runtime.version().feature() + ": " + e, e);
    }
  }

  private static IllegalArgumentException notFound(String name, Set<String> bundled) {
    return new IllegalArgumentException(
        "the class %s is not on the class path (%s). Give its full name, and add its jar or folder to the class path; or use one of %s"
            .formatted(name, System.getProperty("java.class.path"), String.join(", ", bundled)));
  }

  private static int number(CommandLine line, String option) {
    try {
      return Integer.parseUnsignedInt(line.getOptionValue(option));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "--" + option + " needs a whole number, not '" + line.getOptionValue(option) + "'", e);
    }
  }
}
