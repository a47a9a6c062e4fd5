package bench.bugs;

/** One step of any model: an operation by its index, and arguments that it may ignore. */
public record Command(int operation, int first, int second, String text) {}
