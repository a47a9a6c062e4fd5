package eu.iv4xr.rl.connector.lane;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Kind;
import eu.iv4xr.rl.connector.Link;
import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** A session's requests and replies through shared memory. */
public final class Lane implements Link {
  /** Numbers wrap early, so that Python keeps them in its cheapest integers. */
  private static final int NUMBER_MASK = (1 << 30) - 1;

  private static final int PUT_PIECE = 254;
  private static final int GET_PIECE = 255;

  private final LaneFile file;
  private final Doorbell doorbell;
  private final Signalling signalling;
  private final int maxTailBytes;
  private int number;

  /** The tail that is crossing in pieces, in either direction. */
  private byte[] longTail = Header.NO_TAIL;

  private volatile boolean hungUp;

  Lane(LaneFile file, Doorbell doorbell, boolean ringAlways, int maxTailBytes) {
    this.file = file;
    this.doorbell = doorbell;
    this.maxTailBytes = maxTailBytes;
    signalling =
        ringAlways ? new Signalling.Ringing(doorbell) : new Signalling.Spinning(file, doorbell);
    file.reply.putInt(Header.VERSION, Header.PROTOCOL_VERSION);
  }

  @Override
  public Request receive() {
    try {
      while (true) {
        number = (number + 1) & NUMBER_MASK;
        signalling.awaitRequest(number);
        int code = file.request.getInt(Header.CODE);
        int length = file.request.getInt(Header.TAIL_LENGTH);
        if (hungUp || length < 0 || length > maxTailBytes) {
          return null;
        } else if (code != PUT_PIECE && code != GET_PIECE) {
          return new Request(Kind.of(code), file.request, readTail(length));
        }
        movePiece(code, length);
        publish(Status.VALUE, 0);
      }
    } catch (IOException e) {
      return null;
    }
  }

  private void movePiece(int code, int length) throws IOException {
    int start = file.load(LaneFile.PIECE_START);
    if (code == PUT_PIECE && start == 0) {
      longTail = new byte[length];
    }
    if (start < 0 || start >= longTail.length) {
      throw new IOException("the piece at " + start + " is outside its tail");
    } else if (code == PUT_PIECE) {
      file.readPiece(longTail, start);
    } else {
      file.writePiece(longTail, start);
      if (longTail.length - start <= LaneFile.PIECE_BYTES) {
        longTail = Header.NO_TAIL;
      }
    }
  }

  /** The request itself carries the last piece. */
  private byte[] readTail(int length) throws IOException {
    if (length == 0) {
      return Header.NO_TAIL;
    }
    byte[] tail = length <= LaneFile.PIECE_BYTES ? new byte[length] : longTail;
    if (tail.length != length) {
      throw new IOException("the first pieces of the tail are missing");
    }
    longTail = Header.NO_TAIL;
    file.readPiece(tail, (length - 1) / LaneFile.PIECE_BYTES * LaneFile.PIECE_BYTES);
    return tail;
  }

  @Override
  public ByteBuffer replyFrame(int bytes) {
    return file.reply;
  }

  @Override
  public void reply(Request request, Status status, byte[] tail) {
    if (tail.length > 0) {
      file.writePiece(tail, 0);
      longTail = tail.length > LaneFile.PIECE_BYTES ? tail : Header.NO_TAIL;
    }
    publish(status, tail.length);
  }

  private void publish(Status status, int tailLength) {
    // A channel closes when a thread that an environment left interrupted uses it.
    Thread.interrupted();
    file.reply.putInt(Header.CODE, status.code).putInt(Header.TAIL_LENGTH, tailLength);
    file.store(file.replyOffset + Header.NUMBER, number);
    try {
      signalling.announceReply(number);
    } catch (IOException e) {
      hangUp();
    }
  }

  @Override
  public void hangUp() {
    hungUp = true;
    try {
      doorbell.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
