package eu.iv4xr.rl.runtime.isolation;

/** What an environment's instances need of the threads that call them. */
public enum ThreadUse {
  /** An instance cannot notice its thread, so it may move between threads. */
  ANY,
  /** An instance could notice its thread but cannot wait. It keeps one, which others may share. */
  FIXED,
  /** An instance could notice its thread and wait, or has native code. It keeps one to itself. */
  OWN
}
