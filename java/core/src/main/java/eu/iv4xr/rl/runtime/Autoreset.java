package eu.iv4xr.rl.runtime;

/** When an ended episode is followed by a new one, as Gymnasium's vector environments define it. */
enum Autoreset {
  NEXT_STEP,
  SAME_STEP,
  DISABLED
}
