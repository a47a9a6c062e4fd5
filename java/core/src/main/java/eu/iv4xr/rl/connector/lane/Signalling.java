package eu.iv4xr.rl.connector.lane;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Patience;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/**
 * How the sides of a lane tell each other that a message is ready. protocol/lane.md has the proofs.
 */
interface Signalling {
  void awaitRequest(int number) throws IOException;

  /** Called once the reply's number has been stored. */
  void announceReply(int number) throws IOException;

  /** By the numbers in shared memory, ringing only a side that sleeps. For x86-64 clients. */
  final class Spinning implements Signalling {
    private final LaneFile file;
    private final Doorbell doorbell;
    private final Patience patience = Patience.forMemory();
    private final BooleanSupplier arrived;
    private int expected;

    Spinning(LaneFile file, Doorbell doorbell) {
      this.file = file;
      this.doorbell = doorbell;
      this.arrived = () -> file.load(LaneFile.REQUEST + Header.NUMBER) == expected;
    }

    @Override
    public void awaitRequest(int number) throws IOException {
      expected = number;
      if (patience.await(arrived)) {
        return;
      }
      file.store(LaneFile.SERVER_ASLEEP, 1);
      while (!arrived.getAsBoolean()) {
        doorbell.await();
      }
      file.store(LaneFile.SERVER_ASLEEP, 0);
      patience.woken();
    }

    @Override
    public void announceReply(int number) throws IOException {
      if (file.load(LaneFile.CLIENT_ASLEEP) != 0) {
        doorbell.ring(number);
      }
    }
  }

  /** Through the kernel every time, for a client that cannot order its own memory accesses. */
  record Ringing(Doorbell doorbell) implements Signalling {
    @Override
    public void awaitRequest(int number) throws IOException {
      // An interrupted client rings its last number again, to hear whether it was answered.
      for (byte rung = doorbell.await(); rung != (byte) number; rung = doorbell.await()) {
        doorbell.ring(rung);
      }
    }

    @Override
    public void announceReply(int number) throws IOException {
      doorbell.ring(number);
    }
  }
}
