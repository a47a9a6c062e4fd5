package eu.iv4xr.rl.runtime;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/**
 * Sends {@code java.util.logging} and {@code System.Logger} records to a launcher's Python {@code
 * logging}, as marked lines on stderr. The launcher names this class in {@code
 * java.util.logging.config.class}, so it loads only if something logs.
 */
public final class LogRelay {
  public LogRelay() {
    Logger.getLogger("").addHandler(new Relay());
  }

  private static final class Relay extends Handler {
    private final SimpleFormatter formatter = new SimpleFormatter();

    @Override
    public void publish(LogRecord record) {
      StringWriter text = new StringWriter().append(formatter.formatMessage(record));
      if (record.getThrown() != null) {
        record.getThrown().printStackTrace(new PrintWriter(text.append('\n')));
      }
      String line = pythonLevel(record.getLevel()) + "\t" + record.getLoggerName() + "\t" + text;
      // A record separator starts the line, and unit separators stand for its line ends.
      System.err.print("\u001eiv4xrl-log " + line.replace('\n', '\u001f') + "\n");
    }

    private static int pythonLevel(Level level) {
      int value = level.intValue();
      if (value >= Level.WARNING.intValue()) {
        return value >= Level.SEVERE.intValue() ? 40 : 30;
      }
      return value >= Level.INFO.intValue() ? 20 : 10;
    }

    @Override
    public void flush() {
      System.err.flush();
    }

    @Override
    public void close() {}
  }
}
