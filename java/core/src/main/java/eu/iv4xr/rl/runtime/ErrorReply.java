package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The tail of an error reply. */
final class ErrorReply {
  private static final int MOST_STACKS = 4;

  private ErrorReply() {}

  static byte[] of(Throwable error) {
    Map<String, Object> reply = new LinkedHashMap<>();
    Throwable thrown = error;
    if (error instanceof InstanceFailure failure) {
      reply.put("kind", failure.kind);
      reply.put("instances", failure.instances);
      thrown = failure.getCause();
    } else if (error instanceof Refusal) {
      reply.put("kind", "refused");
      thrown = null;
    } else {
      reply.put("kind", "java");
    }
    reply.put("message", Objects.toString((thrown == null ? error : thrown).getMessage(), ""));
    if (thrown != null) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      reply.put("class", thrown.getClass().getName());
      reply.put("trace", trace.toString());
    }
    return new Output().value(reply).toBytes();
  }

  static String stacks(Thread session, List<Thread> helpers) {
    StringBuilder text = new StringBuilder();
    for (Thread thread :
        Stream.concat(Stream.of(session), helpers.stream())
            .distinct()
            .limit(MOST_STACKS)
            .toList()) {
      text.append('"')
          .append(thread.getName())
          .append("\" ")
          .append(thread.getState())
          .append('\n');
      for (StackTraceElement frame : thread.getStackTrace()) {
        text.append("\tat ").append(frame).append('\n');
      }
    }
    return text.toString();
  }
}
