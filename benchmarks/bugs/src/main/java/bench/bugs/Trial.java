package bench.bugs;

import atm.CashMachine;

/**
 * One episode of the case that the property {@code case} names: a model, and for collections a
 * colon and the class or the factory method under test.
 */
final class Trial {
  static final int MOST_STEPS = 1000;

  private static final String[] CASE = System.getProperty("case").split(":", -1);

  static final Model.Commands COMMANDS =
      switch (CASE[0]) {
        case "list" -> new Model.Commands(ListModel.Op.values());
        case "bag" -> new Model.Commands(BagModel.Op.values());
        case "map" -> new Model.Commands(MapModel.Op.values());
        case "text" -> new Model.Commands(TextModel.Op.values());
        case "till" -> new Model.Commands(TillModel.Op.values(), Integer.MAX_VALUE, 0, 12);
        case "keys", "rising" -> new Model.Commands(ClimbModel.Op.values(), 63, 0, 0);
        case "cash" -> new Model.Commands(CashMachine.Input.values(), 0, 0, 0);
        default -> throw new IllegalArgumentException("there is no model " + CASE[0]);
      };

  private final Model model;
  private int steps;
  private boolean over;

  Trial() {
    Stopwatch.start();
    model =
        switch (CASE[0]) {
          case "list" -> new ListModel(collection());
          case "bag" -> new BagModel(collection());
          case "map" -> new MapModel(collection());
          case "text" -> new TextModel();
          case "till" -> new TillModel();
          case "cash" -> new CashModel();
          default -> new ClimbModel(CASE[0].equals("rising"));
        };
  }

  @SuppressWarnings("unchecked")
  private static <T> T collection() {
    try {
      Class<?> type = Class.forName(CASE[1]);
      return (T)
          (CASE.length > 2
              ? type.getMethod(CASE[2]).invoke(null)
              : type.getConstructor().newInstance());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot make a " + CASE[1], e);
    }
  }

  /** A fault is thrown on to the tool, unless the stopwatch is waiting for more of them. */
  void apply(Command command) {
    steps++;
    try {
      model.apply(command);
    } catch (RuntimeException | AssertionError fault) {
      over = true;
      if (Stopwatch.note(fault, steps)) {
        throw fault;
      }
    }
  }

  boolean isOver() {
    return over || steps == MOST_STEPS;
  }

  int observe() {
    return model.observe();
  }
}
