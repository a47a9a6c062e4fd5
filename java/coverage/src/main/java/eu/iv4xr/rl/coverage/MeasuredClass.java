package eu.iv4xr.rl.coverage;

/** A class with probes, and what all of this JVM has reached of it. Its copies count as one. */
final class MeasuredClass {

  /** JaCoCo's checksum of the class file. */
  final long id;

  /** With slashes. */
  final String name;

  final boolean[] total;

  /** For each probe, the source line that ends at it. */
  private final int[] lines;

  MeasuredClass(long id, String name, int[] lines) {
    this.id = id;
    this.name = name;
    this.lines = lines;
    total = new boolean[lines.length];
  }

  String place(int probe) {
    return name.replace('/', '.') + ":" + lines[probe];
  }
}
