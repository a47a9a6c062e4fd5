package bench.bugs;

import atm.CashMachine;

/** The cash machine of examples/atm, with its invariants. An impossible input does nothing. */
final class CashModel extends Model {
  private static final CashMachine.Input[] INPUTS = CashMachine.Input.values();

  private final CashMachine machine = new CashMachine();

  @Override
  void apply(Command command) {
    CashMachine.Input input = INPUTS[command.operation()];
    boolean idle = machine.screen() == CashMachine.Screen.IDLE;
    if (idle != (input == CashMachine.Input.INSERT_CARD)
        || (input == CashMachine.Input.TAKE_CASH && machine.screen() != CashMachine.Screen.CASH)) {
      return;
    }
    machine.press(input);
    if (machine.balance() + machine.paidOut() != CashMachine.OPENING_BALANCE) {
      throw new AssertionError("money is neither made nor lost");
    } else if (machine.cardRetained() && machine.screen() != CashMachine.Screen.IDLE) {
      throw new AssertionError("a retained card ends its session");
    } else if (machine.uncheckedTransfers() != 0) {
      throw new AssertionError("a large transfer needs a code");
    }
  }

  @Override
  int observe() {
    return machine.screen().ordinal();
  }
}
