package eu.iv4xr.rl.connector;

import java.nio.ByteBuffer;

/** The server's end of a session: requests and replies, strictly in turn, on one thread. */
public interface Link {
  /** The next request, or null once the client has gone. */
  Request receive();

  /** Where the reply's columns are written. They keep their values between replies. */
  ByteBuffer replyFrame(int bytes);

  void reply(Request request, Status status, byte[] tail);

  /** Makes {@link #receive} return null, from any thread. */
  void hangUp();
}
