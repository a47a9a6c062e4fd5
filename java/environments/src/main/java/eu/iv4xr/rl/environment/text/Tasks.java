package eu.iv4xr.rl.environment.text;

import eu.iv4xr.rl.environment.generic.NumpyRandom;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The tasks of a text gym, by id. Clients see the ids, so an id must not give its answer away. The
 * collection never changes, so instances may share one.
 */
public final class Tasks<T> {
  private static final int GENERATED_IDS = 1_000_000_000;

  /** Empty where tasks are generated. */
  private final List<String> ids;

  private final Predicate<String> known;
  private final Function<String, T> lookup;

  private Tasks(List<String> ids, Predicate<String> known, Function<String, T> lookup) {
    this.ids = ids;
    this.known = known;
    this.lookup = lookup;
  }

  /** Tasks written in code, in the order of their ids. */
  public static <T> Tasks<T> of(Map<String, T> tasks) {
    if (tasks.isEmpty()) {
      throw new IllegalArgumentException("there are no tasks; a text gym needs at least one");
    }
    // The order of Map.of differs from one JVM to the next, and a seed must not.
    return listed(new TreeMap<>(tasks));
  }

  /** Tasks made on demand. An id is a number below a billion, which seeds the generator. */
  public static <T> Tasks<T> generated(Function<NumpyRandom, T> generator) {
    return new Tasks<>(
        List.of(),
        Pattern.compile("0|[1-9][0-9]{0,8}").asMatchPredicate(),
        id -> generator.apply(new NumpyRandom(Integer.parseInt(id))));
  }

  /**
   * Reads a JSON list of objects, each with an {@code id} and the components of a record. Never
   * take the path from config: a client could then have the server read any file.
   *
   * @throws IllegalArgumentException for a broken file, naming it and the line
   */
  public static <T extends Record> Tasks<T> fromFile(Path file, Class<T> type) {
    try (InputStream bytes = Files.newInputStream(file)) {
      return listed(TaskFile.read(bytes, file.toString(), type));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read tasks from " + file.toAbsolutePath(), e);
    }
  }

  /** As {@link #fromFile}, for a resource in the package of {@code type}. */
  public static <T extends Record> Tasks<T> fromResource(String name, Class<T> type) {
    try (InputStream bytes = type.getResourceAsStream(name)) {
      if (bytes == null) {
        throw new IllegalArgumentException(
            "there is no resource " + name + " beside " + type.getName() + " on the class path");
      }
      return listed(TaskFile.read(bytes, name, type));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read tasks from " + name, e);
    }
  }

  private static <T> Tasks<T> listed(Map<String, T> inOrder) {
    return new Tasks<>(List.copyOf(inOrder.keySet()), inOrder::containsKey, inOrder::get);
  }

  /** The ids in order; none where tasks are generated. */
  public List<String> ids() {
    return ids;
  }

  /**
   * @throws IllegalArgumentException if no task has this id
   */
  public T get(String id) {
    require(id);
    return lookup.apply(id);
  }

  void require(String id) {
    if (!known.test(id)) {
      String valid =
          ids.isEmpty()
              ? "the numbers from 0 to " + (GENERATED_IDS - 1)
              : String.join(", ", ids.subList(0, Math.min(5, ids.size())))
                  + (ids.size() > 5 ? " and " + (ids.size() - 5) + " more" : "");
      throw new IllegalArgumentException(
          "no task has the id '%.80s'; the ids are %s".formatted(id, valid));
    }
  }

  static String generatedId(NumpyRandom random) {
    return Integer.toString(random.integers(GENERATED_IDS));
  }

  /** An id as text, from the text or the integer that a file or a client gave. */
  static String id(Object given) {
    if (given instanceof String || given instanceof Integer || given instanceof Long) {
      return given.toString();
    } else if (given instanceof Double number && number == number.intValue()) {
      // Tables are often exported with 1.0 for 1.
      return Integer.toString(number.intValue());
    }
    throw new IllegalArgumentException(
        "a task's id is %.80s; it must be text or an integer".formatted(given));
  }
}
