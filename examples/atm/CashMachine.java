package atm;

import java.util.ArrayList;
import java.util.List;

/**
 * A cash machine with five planted faults, which take 2, 4, 6, 8 and 12 particular inputs to reach.
 * An input that a screen does not expect returns the card. It knows nothing of iv4xrl.
 */
public final class CashMachine {
  public enum Input {
    INSERT_CARD,
    RIGHT_PIN,
    WRONG_PIN,
    BALANCE,
    WITHDRAW,
    TRANSFER,
    SMALL,
    LARGE,
    CONFIRM,
    BACK,
    TAKE_CASH,
    WAIT
  }

  public enum Screen {
    IDLE,
    PIN,
    MENU,
    AMOUNT,
    OVERDRAFT,
    CASH,
    PAYEE,
    SUM,
    CODE,
    REVIEW,
    CORRECTION,
    SENT,
    RECALL,
    RECALLING,
    NO_ANSWER,
    STATUS
  }

  public static final int OPENING_BALANCE = 300;
  private static final int SMALL_SUM = 20;
  private static final int LARGE_SUM = 500;
  private static final int OVERDRAFT_FEE = 5;

  private final List<Integer> recallable = new ArrayList<>();
  private Screen screen = Screen.IDLE;
  private String holder;
  private String greeting = "";
  private int balance = OPENING_BALANCE;
  private int paidOut;
  private int amount;
  private int fee;
  private int wrongPins;
  private boolean codeGiven;
  private boolean cardRetained;
  private int uncheckedTransfers;

  public void press(Input input) {
    screen =
        switch (screen) {
          case IDLE -> input == Input.INSERT_CARD ? begin() : Screen.IDLE;
          case PIN -> pin(input);
          case MENU -> menu(input);
          case AMOUNT -> amount(input);
          case OVERDRAFT -> input == Input.CONFIRM ? dispense(LARGE_SUM, OVERDRAFT_FEE) : eject();
          case CASH -> cash(input);
          case PAYEE -> input == Input.CONFIRM ? Screen.SUM : eject();
          case SUM -> sum(input);
          case CODE -> input == Input.RIGHT_PIN ? acceptCode() : eject();
          case REVIEW -> review(input);
          case CORRECTION -> correction(input);
          case SENT -> input == Input.BACK ? Screen.RECALL : eject();
          case RECALL -> input == Input.CONFIRM ? recall() : eject();
          case RECALLING -> input == Input.WAIT ? Screen.NO_ANSWER : eject();
          case NO_ANSWER -> input == Input.BALANCE ? Screen.STATUS : eject();
          case STATUS -> input == Input.CONFIRM ? askAgain() : eject();
        };
  }

  private Screen begin() {
    cardRetained = false;
    wrongPins = 0;
    return Screen.PIN;
  }

  private Screen eject() {
    holder = null;
    greeting = "";
    codeGiven = false;
    recallable.clear();
    return Screen.IDLE;
  }

  private Screen pin(Input input) {
    if (input == Input.RIGHT_PIN) {
      holder = "card holder";
      return Screen.MENU;
    } else if (input == Input.WRONG_PIN) {
      return ++wrongPins < 3 ? Screen.PIN : retainCard();
    }
    // Fault 1. Mended: return eject();
    return input == Input.BALANCE ? showBalance() : eject();
  }

  private Screen retainCard() {
    cardRetained = true;
    // Fault 2. Mended: return eject();
    return Screen.PIN;
  }

  private Screen showBalance() {
    greeting = holder.concat(", you have " + balance);
    return screen;
  }

  private Screen menu(Input input) {
    return switch (input) {
      case BALANCE -> showBalance();
      case WITHDRAW -> Screen.AMOUNT;
      case TRANSFER -> Screen.PAYEE;
      default -> eject();
    };
  }

  private Screen amount(Input input) {
    return switch (input) {
      case SMALL -> dispense(SMALL_SUM, 0);
      case LARGE -> Screen.OVERDRAFT;
      default -> eject();
    };
  }

  private Screen dispense(int sum, int charge) {
    amount = sum;
    fee = charge;
    pay(amount + fee);
    return Screen.CASH;
  }

  private void pay(int sum) {
    balance -= sum;
    paidOut += sum;
  }

  private Screen cash(Input input) {
    if (input == Input.WAIT) {
      paidOut -= amount + fee;
      // Fault 3. Mended: balance += amount + fee;
      balance += amount;
    }
    return input == Input.TAKE_CASH ? Screen.MENU : eject();
  }

  private Screen sum(Input input) {
    amount = input == Input.LARGE ? LARGE_SUM : SMALL_SUM;
    return switch (input) {
      case SMALL -> Screen.REVIEW;
      case LARGE -> Screen.CODE;
      default -> eject();
    };
  }

  private Screen acceptCode() {
    codeGiven = true;
    return Screen.REVIEW;
  }

  private Screen review(Input input) {
    return switch (input) {
      case CONFIRM -> send();
      case BACK -> Screen.CORRECTION;
      default -> eject();
    };
  }

  private Screen correction(Input input) {
    if (input != Input.LARGE) {
      return sum(input);
    }
    amount = LARGE_SUM;
    // Fault 4. Mended: return Screen.CODE;
    return Screen.REVIEW;
  }

  private Screen send() {
    pay(amount);
    if (amount < LARGE_SUM) {
      return Screen.MENU;
    }
    uncheckedTransfers += codeGiven ? 0 : 1;
    recallable.add(amount);
    return Screen.SENT;
  }

  private Screen recall() {
    pay(-recallable.remove(0));
    return Screen.RECALLING;
  }

  private Screen askAgain() {
    // Fault 5. Mended: return Screen.RECALLING;
    return recall();
  }

  public Screen screen() {
    return screen;
  }

  public String greeting() {
    return greeting;
  }

  public int balance() {
    return balance;
  }

  public int paidOut() {
    return paidOut;
  }

  public boolean cardRetained() {
    return cardRetained;
  }

  /** Large transfers that went out with no code. */
  public int uncheckedTransfers() {
    return uncheckedTransfers;
  }
}
