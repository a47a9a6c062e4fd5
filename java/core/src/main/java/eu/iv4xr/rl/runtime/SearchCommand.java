package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Input;
import eu.iv4xr.rl.search.Supervisor;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Map;

/** The Java half of {@code iv4xrl explore}, which protocol/search.md specifies. */
public final class SearchCommand {
  private SearchCommand() {}

  @SuppressWarnings("unchecked")
  public static void main(String[] arguments) throws IOException {
    Launcher.follow(Long.parseLong(arguments[0]));
    byte[] bytes = System.in.readNBytes(new DataInputStream(System.in).readInt());
    Map<String, Object> request = (Map<String, Object>) new Input(bytes, 64, bytes.length).value();
    try {
      new Supervisor(EnvironmentClasses.find((String) request.get("environment")), request).run();
    } catch (IllegalArgumentException e) {
      Supervisor.fail(e.getMessage());
    }
  }
}
