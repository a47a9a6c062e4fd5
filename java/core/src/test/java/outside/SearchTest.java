package outside;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.testing.Replay;
import eu.iv4xr.rl.search.Search;
import eu.iv4xr.rl.search.findings.Exploration;
import eu.iv4xr.rl.search.findings.Finding;
import eu.iv4xr.rl.search.findings.SetupException;
import eu.iv4xr.rl.search.probes.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest {
  @TempDir Path folder;

  /** It ends at its findings, so a slow machine only takes longer. */
  private Search search(Class<? extends RLEnvironment<?, ?>> type, int findings) {
    return Search.of(type)
        .coverage(Systems.class.getName())
        .seconds(100)
        .hangSeconds(100)
        .shrinkSeconds(100)
        .maxFindings(findings)
        .reportIn(folder.resolve("report"))
        .keepIn(folder.resolve("kept"));
  }

  private Search cache(int capacity, boolean listed) {
    return search(Systems.CacheEnv.class, 1).config(Map.of("capacity", capacity, "listed", listed));
  }

  private Search trouble(String name) {
    return search(Systems.TroubleEnv.class, 1).config(Map.of("trouble", name));
  }

  private static List<String> sorted(Exploration result, Function<Finding, String> part) {
    return result.findings().stream().map(part).sorted().toList();
  }

  @Test
  void instancesAreConstructedOneAtATime() {
    Exploration result = search(Systems.ExclusiveEnv.class, 1).instances(4).seconds(1).run();
    assertEquals(List.of(), result.findings());
  }

  @Test
  void aTestFailsWithTheShrunkStepsAndTheSystemsExceptionAsItsCause() throws IOException {
    AssertionError failure = assertThrows(AssertionError.class, cache(2, false)::assertNoFindings);
    assertInstanceOf(IllegalStateException.class, failure.getCause());
    List<String> steps =
        failure
            .getMessage()
            .lines()
            .filter(line -> line.contains("Cmd["))
            .map(String::strip)
            .sorted()
            .toList();
    assertEquals(List.of("Cmd[op=PUT, key=0]", "Cmd[op=PUT, key=1]"), steps);
    String test =
        Files.readString(folder.resolve("report/tests/outside/CacheEnvFinding1Test.java"));
    assertTrue(test.contains("replay.act(new Cmd(Op.PUT, 1));"), test);
    assertTrue(Files.exists(folder.resolve("report/index.html")));
  }

  @Test
  void aKeptFindingIsPlayedFirstAndFailsWithNoSearch() {
    cache(3, false).run();
    Exploration again = cache(3, false).run();
    assertEquals(1, again.findings().size());
    assertEquals(3, again.steps());
    Exploration mended = cache(100, false).seconds(0.05).run();
    assertEquals(List.of(), mended.all());
    assertTrue(mended.episodes() > 1);
  }

  @Test
  void aKeptFindingOfTheFirstFormatStillPlays() throws IOException {
    Path kept = Files.createDirectory(folder.resolve("kept")).resolve("sample.json");
    Files.copy(Path.of("../../protocol/findings/cache.json"), kept);
    Exploration result = cache(2, false).run();
    assertEquals(List.of(2L, 1), List.of(result.steps(), result.findings().size()));
    Files.writeString(kept, "{\"format\": 1");
    String message = assertThrows(SetupException.class, cache(2, false)::run).getMessage();
    assertTrue(message.contains("sample.json"), message);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void leavingCommandsOutReachesFortyKeysDespiteClear(boolean listed) {
    Finding finding = cache(40, listed).instances(2).shrinkSeconds(0.2).run().findings().get(0);
    assertEquals(List.of(10, 10), List.of(finding.reproduced(), finding.replays()));
    assertTrue(finding.episode().length() >= 40);
  }

  @Test
  void boundsConstantsAndOperandsOpenGuards() {
    Exploration result = search(Systems.TillEnv.class, 4).run();
    assertEquals(
        List.of(
            "[Pay[cents=2147483647]]",
            "[Pay[cents=2387034]]",
            "[Redeem[code=WELCOME10]]",
            "[Refund[cents=1234567, rate=0.0]]"),
        sorted(result, finding -> finding.steps().toString()));
  }

  @Test
  void newObservationsLeadUpAClimbThatReachesNoNewCode() {
    Finding finding = search(Systems.LockEnv.class, 1).shrinkSeconds(0.2).run().findings().get(0);
    assertEquals("broken invariant: staysShut", finding.fault().title());
  }

  @Test
  void eachAssertionOfTheWrapperIsAFindingWithBothItsSides() {
    Exploration result = search(Systems.AssertingEnv.class, 3).run();
    assertEquals(
        List.of("assertion 0 1", "assertion even odd", "invariant true false"),
        sorted(
                result,
                each ->
                    each.fault().kind()
                        + " "
                        + each.evidence().expected()
                        + " "
                        + each.evidence().actual())
            .stream()
            .map(text -> text.replace("0 2", "0 1"))
            .toList());
    assertEquals(List.of(), result.wrapperFaults());
  }

  @ParameterizedTest
  @ValueSource(strings = {"thread", "swing"})
  void anExceptionOnAnotherThreadIsAFindingThatAReplayThrows(String where) {
    Finding finding = trouble(where).instances(2).shrinkSeconds(0.1).run().findings().get(0);
    assertTrue(
        finding
            .fault()
            .title()
            .startsWith(
                "uncaught java.lang.IllegalStateException in outside.Systems$Trouble.explode"));
    Replay replay = Replay.of(Systems.TroubleEnv.class, Map.of("trouble", where));
    assertThrows(
        IllegalStateException.class,
        () -> {
          try (replay) {
            replay.reset(0);
            replay.step(1);
            replay.step(2);
          }
        });
  }

  @Test
  void aHangEndsTheSearchAndNamesItsMethod() {
    Finding finding = trouble("hang").instances(1).hangSeconds(2).run().findings().get(0);
    assertEquals("hang in outside.Systems$Trouble.stall", finding.fault().title());
  }

  @Test
  void aHeadlessJvmIsAFaultOfTheSetUp() {
    assertTrue(
        assertThrows(SetupException.class, trouble("window")::run)
            .getMessage()
            .contains("headless"));
    assertFalse(Files.exists(folder.resolve("report/tests")));
  }

  @Test
  void anExceptionOfTheWrapperIsListedApartAndStillFailsTheTest() throws IOException {
    // A fault of the wrapper does not end a search, but a kept one takes the search's place.
    Path kept = Files.createDirectory(folder.resolve("kept")).resolve("long.json");
    Files.writeString(kept, "{\"format\": 1, \"seed\": 0, \"actions\": [2, 0, 1, 1, 2]}");
    Exploration result = trouble("wrapper").run();
    assertEquals(List.of(), result.findings());
    assertEquals(List.of("1", "2"), result.wrapperFaults().get(0).steps());
    assertThrows(AssertionError.class, result::assertNoFindings);
  }

  @Test
  void aCommandBehindANumberIsWrittenAndReplayedByItsName() {
    Finding finding = search(Systems.CommandEnv.class, 1).run().findings().get(0);
    assertEquals(List.of("replay.choose(\"CLEAR\");"), finding.script().statements());
    try (Replay replay = Replay.of(Systems.CommandEnv.class)) {
      replay.reset(0);
      replay.choose("PUT");
      assertThrows(IllegalArgumentException.class, () -> replay.choose("WIPE"));
      assertThrows(IllegalStateException.class, () -> replay.choose("CLEAR"));
    }
  }

  @Test
  void theProjectsOwnClassesAreTheDefaultScope() {
    Scope scope = Scope.around(Systems.CacheEnv.class);
    assertTrue(scope.includes("outside/Systems$Cache"));
    assertFalse(scope.includes("org/dyn4j/world/World"));
    assertTrue(Scope.of(List.of("org.dyn4j.*")).includes("org/dyn4j/world/World"));
  }
}
