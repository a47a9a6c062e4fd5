package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** The server's command line. */
final class ServerCommand {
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
      Launcher.refuseToStart(e.getMessage());
    }
  }

  private static void printHelp() {
    System.out.println("Usage: EnvironmentServer [OPTION]... [[NAME=]CLASS]...");
    System.out.println(
        "Serves the classes, or with none the bundled environments that spend no model's key.");
    System.out.println("The first is the default.");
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
    List<String> shared =
        line.hasOption("share") ? List.of(line.getOptionValues("share")) : List.of();
    boolean lone =
        line.hasOption("launched-by") && "1".equals(line.getOptionValue(Limit.INSTANCES.option()));
    List<String> named = line.getArgList();
    for (String given : named.isEmpty() ? EnvironmentClasses.servedByDefault() : named) {
      String[] parts = given.split("=", 2);
      String wanted = parts[parts.length - 1];
      Class<?> type = EnvironmentClasses.find(wanted);
      boolean byClass = parts.length == 1 && EnvironmentClasses.load(wanted).isPresent();
      String name = byClass ? type.getSimpleName() : parts[0];
      builder.serve(name, type.getName(), new ClassSource(type, shared, !lone));
    }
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
