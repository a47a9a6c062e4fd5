package atm;

import atm.CashMachine.Input;
import atm.CashMachine.Screen;
import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import eu.iv4xr.rl.environment.testing.Invariant;
import java.util.Arrays;

/** {@code iv4xrl explore examples/atm/CashMachineEnv.java --seconds 5} finds all five faults. */
public final class CashMachineEnv extends RLEnvironment<Integer, Input> {
  private CashMachine machine;

  public CashMachineEnv() {
    super(
        RLSpace.discrete(Screen.values().length),
        RLSpace.discrete(Input.values().length).map(i -> Input.values()[i], Input::ordinal));
  }

  @Invariant("money is neither made nor lost")
  boolean moneyAddsUp() {
    return machine.balance() + machine.paidOut() == CashMachine.OPENING_BALANCE;
  }

  @Invariant("a retained card ends its session")
  boolean retainedCardIsDone() {
    return !machine.cardRetained() || machine.screen() == Screen.IDLE;
  }

  @Invariant("a large transfer needs a code")
  boolean transfersAreChecked() {
    return machine.uncheckedTransfers() == 0;
  }

  @Override
  public Integer reset(ResetOptions options) {
    machine = new CashMachine();
    return machine.screen().ordinal();
  }

  @Override
  public Step<Integer> step(Input input) {
    machine.press(input);
    return new Step<>(machine.screen().ordinal(), 0, false);
  }

  /** What is physically possible: the keys wake with a card, and only cash can be taken. */
  @Override
  public boolean[] actionMask() {
    boolean[] mask = new boolean[Input.values().length];
    Arrays.fill(mask, machine.screen() != Screen.IDLE);
    mask[Input.INSERT_CARD.ordinal()] = machine.screen() == Screen.IDLE;
    mask[Input.TAKE_CASH.ordinal()] = machine.screen() == Screen.CASH;
    return mask;
  }

  @Override
  public int maxEpisodeSteps() {
    return 200;
  }

  @Override
  public String renderText() {
    return "screen    %s\nbalance   %d\npaid out  %d\n%s"
        .formatted(machine.screen(), machine.balance(), machine.paidOut(), machine.greeting());
  }
}
