package eu.iv4xr.rl.environment.generic;

/** A saved state, as the code that puts it back. */
@FunctionalInterface
public interface Snapshot {
  void restore();
}
