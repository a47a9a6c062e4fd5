package eu.iv4xr.rl.environment.text;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.jr.ob.JSON;
import eu.iv4xr.rl.environment.reflect.Binding;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a JSON list of tasks. The parser sees to byte order marks and line ends. */
final class TaskFile {
  private TaskFile() {}

  /** The tasks by id, in the file's order. */
  static <T extends Record> Map<String, T> read(InputStream bytes, String name, Class<T> type)
      throws IOException {
    try (JsonParser parser = JSON.std.createParser(bytes)) {
      parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
      try {
        return tasks(parser, name, type);
      } catch (JsonProcessingException e) {
        throw broken(
            name, parser.currentLocation(), "not JSON in UTF-8: " + e.getOriginalMessage());
      }
    }
  }

  private static <T extends Record> Map<String, T> tasks(
      JsonParser parser, String name, Class<T> type) throws IOException {
    Map<String, T> tasks = new LinkedHashMap<>();
    boolean list = parser.nextToken() == JsonToken.START_ARRAY;
    while (list && parser.nextToken() == JsonToken.START_OBJECT) {
      JsonLocation start = parser.currentTokenLocation();
      try {
        add(tasks, new LinkedHashMap<>(JSON.std.mapFrom(parser)), type);
      } catch (IllegalArgumentException e) {
        throw broken(name, start, e.getMessage());
      }
    }
    if (!parser.hasToken(JsonToken.END_ARRAY) || parser.nextToken() != null || tasks.isEmpty()) {
      throw broken(
          name,
          parser.currentLocation(),
          "the file must be one list of tasks, as in [{\"id\": \"1\", ...}, ...]");
    }
    return tasks;
  }

  private static <T extends Record> void add(
      Map<String, T> tasks, Map<String, Object> fields, Class<T> type) {
    if (!fields.containsKey("id")) {
      throw new IllegalArgumentException("the task has no 'id'");
    }
    String id = Tasks.id(fields.remove("id"));
    if (Arrays.stream(type.getRecordComponents()).anyMatch(part -> part.getName().equals("id"))) {
      fields.put("id", id);
    }
    if (tasks.put(id, Binding.toRecord(type, fields)) != null) {
      throw new IllegalArgumentException("an earlier task has the id '" + id + "' too");
    }
  }

  private static IllegalArgumentException broken(String name, JsonLocation at, String fault) {
    return new IllegalArgumentException(name + ", line " + at.getLineNr() + ": " + fault);
  }
}
