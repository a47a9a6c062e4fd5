package eu.iv4xr.rl.search;

import eu.iv4xr.rl.environment.testing.episodes.Episode;
import eu.iv4xr.rl.environment.testing.episodes.Shrinker;
import eu.iv4xr.rl.search.findings.Exploration;
import eu.iv4xr.rl.search.findings.Fault;
import eu.iv4xr.rl.search.findings.Finding;
import eu.iv4xr.rl.search.findings.Report;
import eu.iv4xr.rl.search.findings.SetupException;
import eu.iv4xr.rl.search.findings.Sighting;
import eu.iv4xr.rl.search.findings.TestSource;
import eu.iv4xr.rl.search.probes.CoverageMeter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** One search from start to end: search, shrink, confirm, and write it all down. */
final class Campaign {
  /** Each can be cut short, and what it has reached stays. */
  enum Stage {
    SEARCHING,
    SHRINKING,
    CONFIRMING
  }

  /** Whoever shows the progress, and can record traces. */
  interface Observer {
    /**
     * @param done and {@code total} are seconds of the search, or else findings
     */
    default void progress(Stage stage, double done, double total, long steps, int findings) {}

    /** Returns whether it has recorded a finding's episode at a path in the report's folder. */
    default boolean trace(Finding finding, String path) {
      return false;
    }
  }

  private static final int REPLAYS = 10;

  /** Fewer where each costs a JVM. */
  private static final int FATAL_REPLAYS = 2;

  private final Settings settings;
  private final Path folder;
  private final Observer observer;
  private final TestSource tests;
  private final Set<Stage> stopped = ConcurrentHashMap.newKeySet();
  private final Map<Fault, Finding> found = new LinkedHashMap<>();
  private final List<byte[]> dumps = new ArrayList<>();
  private final List<Double> dumpTimes = new ArrayList<>();
  private final List<Exploration.Covered> coverage = new ArrayList<>();
  private Long started;
  private double seconds;
  private long steps;
  private long episodes;

  Campaign(Settings settings, Path folder, Observer observer) {
    this.settings = settings;
    this.folder = folder;
    this.observer = observer;
    tests = new TestSource(settings.environment, settings.config, settings.hang);
  }

  /** For any thread. */
  void stop(Stage stage) {
    stopped.add(stage);
  }

  boolean isStopped(Stage stage) {
    return stopped.contains(stage);
  }

  /**
   * @param arenas share the instances evenly
   * @param kept episodes to play first. If any of them fails, there is no search
   */
  Exploration run(List<? extends Arena> arenas, List<Episode> kept) {
    if (settings.coverage != null && settings.measures()) {
      settings
          .scope()
          .whyEmpty()
          .ifPresent(
              why -> {
                throw new SetupException(why, null);
              });
    }
    Report.removeTests(folder, tests);
    Arena arena = arenas.get(0);
    try (arena) {
      replay(kept, arena);
      try {
        if (found.isEmpty()) {
          search(arenas);
        }
      } finally {
        // Whoever has asked for a stop may kill this process before the shrinking ends.
        if (steps > 0 || !found.isEmpty()) {
          write(arena);
        }
      }
      measure();
      for (Stage stage : List.of(Stage.SHRINKING, Stage.CONFIRMING)) {
        try {
          refine(stage, arena);
        } finally {
          write(arena);
        }
      }
    }
    return result();
  }

  private void replay(List<Episode> kept, Arena arena) {
    for (Episode episode : kept) {
      Sighting ending = arena.play(episode, new Arena.Care(true, false)).ending();
      hear(new Arena.Progress(0, episode.length(), 1, Stream.ofNullable(ending).toList(), null));
      if (ending != null && ending.fault().kind().isFatal()) {
        break;
      }
    }
    started = null;
  }

  private void search(List<? extends Arena> arenas) {
    SplittableRandom seeds = new SplittableRandom(settings.seed);
    int instances = settings.instances / arenas.size();
    SplittableRandom first = seeds.split();
    List<CompletableFuture<?>> others = new ArrayList<>();
    for (Arena arena : arenas.subList(1, arenas.size())) {
      SplittableRandom own = seeds.split();
      Runnable task =
          () -> {
            try (arena) {
              search(arena, instances, own);
            }
          };
      others.add(
          CompletableFuture.runAsync(task, each -> new Thread(each, "iv4xrl-arena").start()));
    }
    try {
      search(arenas.get(0), instances, first);
    } finally {
      others.forEach(CompletableFuture::join);
    }
  }

  private void search(Arena arena, int instances, SplittableRandom seeds) {
    try {
      do {
        arena.search(seeds.nextLong(), instances, this::hear);
      } while (arena.outlivesFatalFaults() && !isStopped(Stage.SEARCHING));
    } finally {
      stop(Stage.SEARCHING);
    }
  }

  /** Returns the seconds that are left. */
  private synchronized double hear(Arena.Progress progress) {
    if (started == null) {
      started = System.nanoTime() - (long) (progress.seconds() * 1e9);
    }
    seconds = (System.nanoTime() - started) / 1e9;
    steps += progress.steps();
    episodes += progress.episodes();
    for (Sighting sighting : progress.sightings()) {
      Finding known = found.get(sighting.fault());
      if (known != null) {
        known.add(sighting);
      } else if (findings(true).size() < settings.maxFindings) {
        found.put(
            sighting.fault(),
            new Finding(sighting, seconds - progress.seconds() + sighting.seconds()));
      }
    }
    if (progress.coverage() != null) {
      dumps.add(progress.coverage());
      dumpTimes.add(seconds);
    }
    int count = findings(true).size();
    observer.progress(
        Stage.SEARCHING, Math.min(seconds, settings.seconds), settings.seconds, steps, count);
    if (seconds >= settings.seconds || count >= settings.maxFindings) {
      stop(Stage.SEARCHING);
    }
    return isStopped(Stage.SEARCHING) ? 0 : settings.seconds - seconds;
  }

  private void measure() {
    if (dumps.isEmpty()) {
      return;
    }
    Path target = folder.resolve("jacoco");
    try {
      CoverageMeter.Branches branches =
          CoverageMeter.find()
              .orElseThrow()
              .report(settings.scope(), dumps, target, settings.sources);
      for (int i = 0; i < dumps.size(); i++) {
        coverage.add(
            new Exploration.Covered(dumpTimes.get(i), branches.covered().get(i), branches.total()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "JaCoCo could not write its report to " + target + ": " + e, e);
    }
  }

  private void refine(Stage stage, Arena arena) {
    List<Finding> all = result().all();
    for (int i = 0; i < all.size() && !isStopped(stage); i++) {
      Finding finding = all.get(i);
      observer.progress(stage, i, all.size(), steps, findings(true).size());
      if (finding.fault().kind().isFatal() && !arena.outlivesFatalFaults()) {
        continue;
      }
      if (stage == Stage.SHRINKING) {
        shrink(finding, arena, true);
      } else {
        confirm(finding, arena, "traces/finding-" + (i + 1) + ".trace");
      }
    }
  }

  /**
   * @param thoroughly false for few replays, which leave the JIT no time to drop stack traces
   */
  private void shrink(Finding finding, Arena arena, boolean thoroughly) {
    Fault fault = finding.fault();
    Shrinker.Judge judge = each -> arena.play(each, Arena.Care.of(fault, false)).endingIn(fault);
    Episode failing = null;
    for (Iterator<Episode> each = finding.suspects().iterator(); failing == null; ) {
      if (!each.hasNext() || isStopped(Stage.SHRINKING)) {
        return;
      }
      failing = judge.failing(each.next());
    }
    long start = System.nanoTime();
    Arena.Listener<Episode> listener =
        best -> {
          finding.shorten(best);
          return isStopped(Stage.SHRINKING)
              ? 0
              : settings.shrinkSeconds - (System.nanoTime() - start) / 1e9;
        };
    listener.hear(failing);
    boolean done = thoroughly && !fault.kind().isFatal() && arena.shrink(fault, failing, listener);
    if (!done && (!thoroughly || arena.outlivesFatalFaults())) {
      new Shrinker(
              finding.episode(),
              judge,
              () -> listener.hear(finding.episode()) > 0,
              finding::shorten)
          .shrink();
    }
  }

  /** Starts afresh, as the test will: the fault may need what earlier episodes have left. */
  private void confirm(Finding finding, Arena arena, String trace) {
    arena.close();
    if (!arena.outlivesFatalFaults() && hasSlipped(finding, arena)) {
      shrink(finding, arena, false);
    }
    int replays = finding.fault().kind().isFatal() ? FATAL_REPLAYS : REPLAYS;
    for (int i = 0; i < replays && !isStopped(Stage.CONFIRMING); i++) {
      Arena.Outcome outcome = arena.play(finding.episode(), Arena.Care.of(finding.fault(), i == 0));
      finding.countReplay(outcome.ending());
      if (outcome.frame() != null) {
        finding.show(outcome.frame());
      }
    }
    if (finding.fault().kind().isFatal() && finding.episode().length() > 0) {
      List<Object> harmless =
          new ArrayList<>(finding.episode().actions().subList(0, finding.episode().length() - 1));
      finding.show(
          arena.play(finding.episode().with(harmless), new Arena.Care(false, true)).frame());
    }
    if (arena.outlivesFatalFaults()) {
      // The observer starts the system too, which may need a port or a file to itself.
      arena.close();
    }
    if (!isStopped(Stage.CONFIRMING) && observer.trace(finding, trace)) {
      finding.traceIn(trace);
    }
  }

  /** Without stack traces, shrinking can end on another exception of the same class. */
  private static boolean hasSlipped(Finding finding, Arena arena) {
    Fault fault = finding.fault();
    if (fault.kind() != Fault.Kind.EXCEPTION) {
      return false;
    }
    Sighting ending = arena.play(finding.episode(), Arena.Care.of(fault, false)).ending();
    return ending != null && !fault.matches(ending.fault());
  }

  private void write(Arena arena) {
    try {
      for (Finding finding : found.values()) {
        if (finding.script() == null) {
          finding.describe(arena.describe(finding.episode()));
        }
      }
    } finally {
      Report.write(result(), tests);
    }
  }

  private List<Finding> findings(boolean inSystem) {
    List<Finding> some = new ArrayList<>(found.values());
    some.removeIf(finding -> finding.fault().inSystem() != inSystem);
    return some;
  }

  private Exploration result() {
    return new Exploration(
        settings.name,
        settings.policy,
        settings.seed,
        seconds,
        steps,
        episodes,
        findings(true),
        findings(false),
        coverage,
        folder);
  }
}
