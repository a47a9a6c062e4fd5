package eu.iv4xr.rl.policy.onnx;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import eu.iv4xr.rl.environment.generic.InvalidActionException;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.policy.Policy;
import eu.iv4xr.rl.policy.PolicyCodec;
import eu.iv4xr.rl.policy.PolicyException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * A policy that {@code iv4xrl export} wrote, run on the calling thread. Threads may share one and
 * then take turns; load one for each thread to act in parallel. A policy with memory plays one
 * episode at a time, so load one for each environment, and {@link #reset} it with that.
 */
public final class OnnxPolicy<O, A> implements Policy<O, A> {
  private final OrtSession session;
  private final RLSpace<O> observationSpace;
  private final Tensors<O> observations;
  private final Tensors<A> actions;
  private final Mask masks;
  private final Memory memory;
  private final Map<String, OnnxTensor> inputs = new HashMap<>();
  private final Map<String, OnnxTensor> outputs = new HashMap<>();
  private boolean closed;

  /**
   * @throws PolicyException if the file is not an exported policy, or was made for other spaces
   */
  public static <O, A> OnnxPolicy<O, A> load(Path file, RLEnvironment<O, A> environment) {
    return load(file, environment.observationSpace(), environment.actionSpace());
  }

  public static <O, A> OnnxPolicy<O, A> load(
      Path file, RLSpace<O> observationSpace, RLSpace<A> actionSpace) {
    return open(file, () -> Files.newInputStream(file), observationSpace, actionSpace);
  }

  /** Loads what {@link Class#getResource} found, so that the file can travel in a jar. */
  public static <O, A> OnnxPolicy<O, A> load(
      URL resource, RLSpace<O> observationSpace, RLSpace<A> actionSpace) {
    Objects.requireNonNull(resource, "the resource is null: no such file is on the class path");
    return open(resource, resource::openStream, observationSpace, actionSpace);
  }

  private interface Source {
    InputStream open() throws IOException;
  }

  private static <O, A> OnnxPolicy<O, A> open(
      Object name, Source source, RLSpace<O> observationSpace, RLSpace<A> actionSpace) {
    String failure = "cannot load the policy " + name + ": ";
    try (InputStream stream = source.open()) {
      return new OnnxPolicy<>(stream.readAllBytes(), observationSpace, actionSpace);
    } catch (IOException e) {
      throw new PolicyException(failure + e, e);
    } catch (OrtException e) {
      throw new PolicyException(
          failure
              + "it is damaged, or is not a file that `iv4xrl export` wrote ("
              + e.getMessage().strip()
              + ")",
          e);
    } catch (IllegalArgumentException e) {
      throw new PolicyException(failure + e.getMessage(), e);
    }
  }

  private OnnxPolicy(byte[] model, RLSpace<O> observationSpace, RLSpace<A> actionSpace)
      throws OrtException {
    OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      // A pool would spin on the program's other cores between calls.
      options.setIntraOpNumThreads(1);
      session = runtime.createSession(model, options);
    }
    try {
      Metadata metadata = new Metadata(session.getMetadata().getCustomMetadata());
      this.observationSpace = observationSpace;
      observations =
          new Tensors<>(observationSpace, metadata.match("observation", observationSpace));
      actions = new Tensors<>(actionSpace, metadata.match("action", actionSpace));
      memory = new Memory(session.getInputInfo());
      masks = new Mask(session.getInputInfo(), metadata.maskRequired());
      observations.bind(session.getInputNames().iterator(), inputs);
      masks.bind(inputs);
      memory.bind(inputs, outputs);
      actions.bind(session.getOutputNames().iterator(), outputs);
    } catch (OrtException | RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public synchronized A act(O observation, boolean[] mask) {
    if (closed) {
      throw new IllegalStateException("the policy is closed");
    }
    try {
      observations.form.write(observation, 0);
    } catch (RuntimeException e) {
      throw PolicyCodec.misfit(observationSpace, observation, e);
    }
    observations.requireMeaningful();
    masks.set(mask);
    try {
      session.run(inputs, outputs).close();
    } catch (OrtException e) {
      throw new PolicyException("ONNX Runtime could not run the policy: " + e.getMessage(), e);
    }
    memory.advance();
    try {
      return actions.form.read();
    } catch (InvalidActionException e) {
      throw PolicyCodec.outside(e);
    }
  }

  @Override
  public synchronized void reset() {
    memory.clear();
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    inputs.values().forEach(OnnxTensor::close);
    outputs.values().forEach(OnnxTensor::close);
    try {
      session.close();
    } catch (OrtException e) {
      throw new PolicyException("ONNX Runtime could not free the policy: " + e.getMessage(), e);
    }
  }
}
