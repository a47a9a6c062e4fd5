package eu.iv4xr.rl.coverage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataWriter;

/**
 * What instrumented code calls. JaCoCo keeps a class's probes in a static field; here each method
 * asks for those of the instance that its thread works for, so instances can share their classes.
 */
public final class Probes {
  /** By the index that their code passes to {@link #of}. */
  static final List<MeasuredClass> CLASSES = new CopyOnWriteArrayList<>();

  private Probes() {}

  /** All that this JVM has reached, as the bytes of a jacoco.exec file. */
  static byte[] executionData() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      ExecutionDataWriter writer = new ExecutionDataWriter(bytes);
      for (MeasuredClass measured : CLASSES) {
        writer.visitClassExecution(new ExecutionData(measured.id, measured.name, measured.total));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static boolean[] of(int index) {
    return Seat.current().probes(index);
  }

  /** Static initialisers count for no instance: else one seed could give two different episodes. */
  public static void enterInitialiser() {
    Seat.current().countInitialisers(1);
  }

  public static void leaveInitialiser() {
    Seat.current().countInitialisers(-1);
  }
}
