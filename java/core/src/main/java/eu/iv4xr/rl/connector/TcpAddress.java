package eu.iv4xr.rl.connector;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An address such as {@code tcp://127.0.0.1:5555} or {@code tcp://[::1]:5555}.
 *
 * @param port a number, or {@code *} for any free one
 */
public record TcpAddress(String host, String port) {
  private static final Pattern FORM =
      Pattern.compile("tcp://(\\[[^\\]]+\\]|[^:/;\\[\\]]+):(\\d{1,5}|\\*)");

  /**
   * @throws IllegalArgumentException if the text has another form
   */
  public static TcpAddress parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          text + " is not an address like tcp://127.0.0.1:5555 or tcp://[::1]:5555");
    }
    return new TcpAddress(parts.group(1), parts.group(2));
  }

  /** ZeroMQ must be told. Told always, it would take {@code localhost} for {@code ::1} alone. */
  public boolean isIpv6() {
    return host.startsWith("[");
  }

  @Override
  public String toString() {
    return "tcp://" + host + ":" + port;
  }
}
