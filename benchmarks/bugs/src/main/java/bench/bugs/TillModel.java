package bench.bugs;

/** A till with four planted faults, each behind one value of an argument. */
final class TillModel extends Model {
  enum Op {
    DEPOSIT,
    WITHDRAW,
    TRANSFER,
    REDEEM,
    BALANCE
  }

  private static final Op[] OPS = Op.values();

  private long balance;

  @Override
  void apply(Command command) {
    int cents = command.first();
    switch (OPS[command.operation()]) {
      case DEPOSIT -> {
        if (cents == Integer.MAX_VALUE) {
          throw new ArithmeticException("the largest deposit");
        }
        balance += cents;
      }
      case WITHDRAW -> {
        if (cents == 0) {
          throw new IllegalStateException("an empty withdrawal");
        }
        balance -= Math.min(balance, cents);
      }
      case TRANSFER -> {
        if (cents == 1_234_567) {
          throw new IllegalStateException("one particular transfer");
        }
      }
      case REDEEM -> {
        if (command.text().equals("WELCOME10")) {
          throw new IllegalStateException("one particular code");
        }
      }
      case BALANCE -> same(true, balance >= 0);
    }
  }

  @Override
  int observe() {
    return Long.signum(balance);
  }
}
