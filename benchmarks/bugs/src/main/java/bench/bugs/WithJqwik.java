package bench.bugs;

import java.util.Iterator;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * A trial as a property of a list of commands. It has more tries than any time limit allows, and
 * lists as long as an episode may be.
 */
public final class WithJqwik {
  @Provide
  Arbitrary<List<Command>> commands() {
    Model.Commands limits = Trial.COMMANDS;
    return Combinators.combine(
            Arbitraries.integers()
                .between(0, limits.operations().length - 1)
                .withDistribution(RandomDistribution.uniform()),
            Arbitraries.integers().between(0, limits.firsts()),
            Arbitraries.integers().between(0, limits.seconds()),
            limits.longestText() == 0
                ? Arbitraries.just("")
                : Arbitraries.strings().ofMaxLength(limits.longestText()))
        .as(Command::new)
        .list()
        .ofMaxSize(Trial.MOST_STEPS);
  }

  @Property(tries = Integer.MAX_VALUE)
  void followsItsModel(@ForAll("commands") List<Command> commands) {
    Trial trial = new Trial();
    for (Iterator<Command> each = commands.iterator(); each.hasNext() && !trial.isOver(); ) {
      trial.apply(each.next());
    }
  }

  /** jqwik draws its own seed. */
  public static void main(String[] arguments) {
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(WithJqwik.class))
                .configurationParameter("jqwik.database", "")
                .build());
  }
}
