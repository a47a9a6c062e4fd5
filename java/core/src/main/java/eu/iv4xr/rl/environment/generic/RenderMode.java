package eu.iv4xr.rl.environment.generic;

/** A form in which an environment can show itself, named as in Gymnasium. */
public enum RenderMode {
  RGB_ARRAY,
  ANSI
}
