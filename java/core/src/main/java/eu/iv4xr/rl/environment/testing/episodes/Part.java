package eu.iv4xr.rl.environment.testing.episodes;

import java.util.List;

/** A part of an action space, as {@link ActionForm} sees it. */
interface Part {
  Object draw(Chooser chooser);

  /** The nearest plain value that is inside the space. Null gives the simplest. */
  Object fit(Object plain);

  /**
   * @param typed true for the environment's own type, and false for what {@code Replay.step} takes
   */
  Object decode(Object plain, boolean typed);

  Object encode(Object value);

  /** An item of a list, or null if there is no such list or item. */
  static Object item(Object plain, int index) {
    return plain instanceof List<?> items && index < items.size() ? items.get(index) : null;
  }
}
