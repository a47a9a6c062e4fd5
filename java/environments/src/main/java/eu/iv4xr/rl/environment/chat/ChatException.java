package eu.iv4xr.rl.environment.chat;

/** A model gave no usable reply. It has no cause attached, since a cause could quote the key. */
public final class ChatException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ChatException(String message) {
    super(message);
  }
}
