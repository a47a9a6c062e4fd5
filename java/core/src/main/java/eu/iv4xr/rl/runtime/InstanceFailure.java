package eu.iv4xr.rl.runtime;

import java.util.List;

/** A request failed at some instances. If environments threw, the cause is what the first threw. */
final class InstanceFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The error's kind on the wire. */
  final String kind;

  final transient List<Integer> instances;

  private InstanceFailure(String kind, List<Integer> instances, String message, Throwable cause) {
    super(message, cause);
    this.kind = kind;
    this.instances = instances;
  }

  InstanceFailure(List<Integer> instances, Throwable cause) {
    this("java", instances, null, cause);
  }

  static InstanceFailure invalidAction(int instance, String why) {
    return new InstanceFailure("invalid_action", List.of(instance), why, null);
  }

  static InstanceFailure resetNeeded(int instance, String why) {
    return new InstanceFailure("reset_needed", List.of(instance), why, null);
  }
}
