package eu.iv4xr.rl.connector;

import java.util.List;

/** What a request asks for. The ordinal is its code on the wire. */
public enum Kind {
  UNKNOWN,
  LIST,
  OPEN,
  OFFER_LANE,
  ATTACH_LANE,
  CLOSE,
  STACK,
  RESET,
  STEP,
  CHECK,
  SEND,
  RECV,
  AUTORESET,
  RENDER,
  STATE,
  MASKS,
  CALL,
  SNAPSHOT,
  RESTORE,
  READY,
  END,
  PART;

  private static final List<Kind> ALL = List.of(values());

  public static Kind of(int code) {
    return code >= 0 && code < ALL.size() ? ALL.get(code) : UNKNOWN;
  }
}
