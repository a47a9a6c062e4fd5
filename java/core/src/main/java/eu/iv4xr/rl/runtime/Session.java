package eu.iv4xr.rl.runtime;

import eu.iv4xr.rl.connector.Header;
import eu.iv4xr.rl.connector.Kind;
import eu.iv4xr.rl.connector.Link;
import eu.iv4xr.rl.connector.Request;
import eu.iv4xr.rl.connector.Status;
import eu.iv4xr.rl.connector.ZmqLink;
import eu.iv4xr.rl.connector.encoding.Output;
import eu.iv4xr.rl.connector.encoding.Refusal;
import eu.iv4xr.rl.connector.lane.LaneOffer;
import eu.iv4xr.rl.connector.lane.LaneWish;
import eu.iv4xr.rl.runtime.isolation.InstanceThread;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** One client: its thread, its link, and the life of its batch. {@link Requests} does the rest. */
final class Session {

  private static final AtomicLong COUNT = new AtomicLong();

  record LaneAnswer(boolean attach) {}

  final Thread thread = new InstanceThread(this::run, "iv4xrl-session-" + COUNT.incrementAndGet());

  private final ZmqLink socket;
  private final Catalog catalog;
  private final Limits limits;
  private final Runnable onEnd;
  private final AtomicBoolean working = new AtomicBoolean();
  private volatile Link link;
  private volatile Batch batch;
  private volatile boolean ended;
  private Requests requests;
  private LaneOffer offer;
  private boolean stepped;

  Session(ZmqLink socket, Catalog catalog, Limits limits, Runnable onEnd) {
    this.socket = socket;
    this.link = socket;
    this.catalog = catalog;
    this.limits = limits;
    this.onEnd = onEnd;
  }

  void offer(Request request) {
    if (link != socket) {
      throw new Refusal("this session's requests go through its lane");
    }
    socket.offer(request);
  }

  /** A lane notices by itself when its client has gone, and outlives a silent ZeroMQ connection. */
  void disconnected() {
    if (link == socket || working.get()) {
      end();
    }
  }

  boolean isWorking() {
    return working.get();
  }

  void end() {
    ended = true;
    link.hangUp();
    if (batch != null) {
      batch.abort();
    }
    if (working.get()) {
      thread.interrupt();
    }
  }

  /** Where this session's threads are, for a client whose request takes too long. */
  String stack() {
    Batch current = batch;
    return ErrorReply.stacks(thread, current == null ? List.of() : current.busyThreads());
  }

  private void run() {
    try {
      while (!ended) {
        Link from = link;
        Request request = from.receive();
        if (request == null) {
          break;
        }
        serve(from, request);
      }
    } finally {
      cleanUp();
    }
  }

  private void serve(Link from, Request request) {
    working.setRelease(true);
    Status status = Status.VALUE;
    try {
      Kind kind = request.kind();
      byte[] tail;
      if (kind == Kind.OPEN) {
        tail = open(request);
      } else if (requests == null) {
        throw new Refusal("no environment is open");
      } else if (kind == Kind.STEP || kind == Kind.RESET || kind == Kind.RECV) {
        stepped = true;
        tail = requests.transition(request, from.replyFrame(batch.replyBytes()));
        status = Status.TRANSITION;
      } else {
        tail = answer(request);
      }
      working.setRelease(false);
      from.reply(request, status, tail);
    } catch (Throwable e) {
      if (status == Status.TRANSITION) {
        batch.loseReport();
      }
      working.setRelease(false);
      from.reply(request, Status.ERROR, ErrorReply.of(e));
    }
  }

  private byte[] open(Request request) {
    if (batch != null) {
      throw new Refusal("a connection opens one environment, once");
    }
    Opening opening = limits.arguments(Opening.class, request);
    String name = catalog.resolve(opening.environment());
    batch = opening.open(catalog.source(name), limits, thread.getName());
    requests = new Requests(batch, limits);
    return Opening.describe(name, catalog.source(name), batch, limits);
  }

  private byte[] answer(Request request) {
    try {
      switch (request.kind()) {
        case OFFER_LANE -> {
          return offerLane(limits.arguments(LaneWish.class, request));
        }
        case ATTACH_LANE -> attachLane(limits.arguments(LaneAnswer.class, request));
        case CLOSE -> closeBatch();
        default -> {
          return requests.answer(request);
        }
      }
      return Header.NO_TAIL;
    } catch (IOException e) {
      throw new Refusal("the server cannot make a lane: " + e);
    }
  }

  private byte[] offerLane(LaneWish wish) throws IOException {
    if (offer != null || stepped || link != socket) {
      throw new Refusal("a lane is offered once, before the first reset");
    }
    offer = new LaneOffer(wish, batch.requestBytes(), batch.replyBytes());
    return new Output().string(offer.directory().toString()).toBytes();
  }

  private void attachLane(LaneAnswer answer) throws IOException {
    try (LaneOffer made = offer) {
      offer = null;
      if (made == null || stepped) {
        throw new Refusal("no lane is on offer");
      } else if (answer.attach()) {
        link = made.accept(limits.of(Limit.MESSAGE_BYTES));
      }
    }
  }

  private void closeBatch() {
    if (requests != null) {
      requests.close();
      requests = null;
      try {
        batch.close();
      } finally {
        limits.release(Limit.INSTANCES, batch.size());
      }
    }
  }

  private void cleanUp() {
    Thread.interrupted();
    try {
      if (offer != null) {
        offer.close();
      }
      closeBatch();
    } catch (RuntimeException e) {
      System.getLogger(Session.class.getName())
          .log(System.Logger.Level.WARNING, "an environment failed to close", e);
    } finally {
      onEnd.run();
      link.hangUp();
    }
  }
}
