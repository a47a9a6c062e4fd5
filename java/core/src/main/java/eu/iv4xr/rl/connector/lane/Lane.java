package eu.iv4xr.rl.connector.lane;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Kind;
import eu.iv4xr.rl.connector.Link;
import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.Status;
import eu.iv4xr.rl.connector.encoding.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** A session's requests and replies through shared memory. */
public final class Lane implements Link {
  /** Numbers wrap early, so that Python keeps them in its cheapest integers. */
  private static final int NUMBER_MASK = (1 << 30) - 1;

  private final LaneFile file;
  private final Doorbell doorbell;
  private final Signalling signalling;
  private final int maxTailBytes;
  private int number;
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
      number = (number + 1) & NUMBER_MASK;
      signalling.awaitRequest(number);
      int length = file.request.getInt(Header.TAIL_LENGTH);
      if (hungUp || length < 0 || length > maxTailBytes) {
        return null;
      }
      byte[] tail = length == 0 ? Header.NO_TAIL : file.readTail(length);
      return new Request(Kind.of(file.request.getInt(Header.CODE)), file.request, tail);
    } catch (IOException e) {
      return null;
    }
  }

  @Override
  public ByteBuffer replyFrame(int bytes) {
    return file.reply;
  }

  @Override
  public ByteBuffer bank() {
    int bank = file.banks.isEmpty() ? 0 : file.load(LaneFile.BANK);
    if (bank < 0 || bank > file.banks.size()) {
      throw new Refusal("the lane has no bank " + bank);
    }
    return bank == 0 ? null : file.banks.get(bank - 1);
  }

  /**
   * @throws UncheckedIOException if there is no room for the tail; nothing has been sent then
   */
  @Override
  public void reply(Request request, Status status, byte[] tail) {
    // A channel closes when a thread that an environment left interrupted uses it.
    Thread.interrupted();
    try {
      if (tail.length > 0) {
        file.writeTail(tail);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "shared memory has no room for " + tail.length + " more bytes", e);
    }
    file.reply.putInt(Header.CODE, status.code).putInt(Header.TAIL_LENGTH, tail.length);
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

  public void close() {
    hangUp();
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
