package eu.iv4xr.rl.search.findings;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.testing.episodes.ActionForm;
import eu.iv4xr.rl.environment.testing.episodes.Chooser;
import eu.iv4xr.rl.environment.testing.episodes.Episode;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An episode as a person and a test read it.
 *
 * @param words for each action, the system's own name for it, or else its value
 * @param statements for each action, the Java statement that applies it to a {@code replay}
 * @param imports the classes that the statements name without their packages
 */
public record Script(List<String> words, List<String> statements, Set<String> imports)
    implements Serializable {
  private static final int LONGEST_WORDS = 300;

  /** Runs none of the environment's code but that of its action space and its actions' names. */
  public static <A> Script of(RLEnvironment<?, A> environment, Class<?> type, Episode episode) {
    ActionForm<A> form = new ActionForm<>(environment.actionSpace());
    Literals literals = new Literals(type);
    Set<String> uniqueNames = null;
    List<String> words = new ArrayList<>();
    List<String> statements = new ArrayList<>();
    for (Object plain : episode.actions()) {
      A action = form.decode(plain);
      String name = environment.actionName(action);
      String typed = literals.typed(action);
      String value = typed != null ? typed : literals.of(form.untyped(plain));
      words.add(cut(name == null ? value : name));
      if (typed == null && name != null && plain instanceof Long && uniqueNames == null) {
        uniqueNames = uniqueNames(environment, form);
      }
      if (typed != null) {
        statements.add("replay.act(" + typed + ");");
      } else if (uniqueNames != null && uniqueNames.contains(name)) {
        statements.add("replay.choose(" + Literals.string(name) + ");");
      } else {
        String comment = name == null ? "" : " // " + Literals.escaped(cut(name));
        statements.add("replay.step(" + value + ");" + comment);
      }
    }
    return new Script(words, statements, literals.imports());
  }

  private static String cut(String text) {
    return text.length() > LONGEST_WORDS ? text.substring(0, LONGEST_WORDS) + "..." : text;
  }

  /** The names in a discrete space that stand for one action, and hold no object's address. */
  private static <A> Set<String> uniqueNames(RLEnvironment<?, A> environment, ActionForm<A> form) {
    Map<String, Integer> counts = new HashMap<>();
    Chooser.Whole place = form.places().get(0);
    for (long i = place.low(); place.count() <= 1 << 16 && i <= place.high(); i++) {
      counts.merge(String.valueOf(environment.actionName(form.decode(i))), 1, Integer::sum);
    }
    counts.keySet().removeIf(name -> counts.get(name) > 1 || name.matches("(?s).*@\\p{XDigit}.*"));
    return counts.keySet();
  }
}
