package bench.systems;

import eu.iv4xr.rl.environment.generic.RLEnvironment;
import eu.iv4xr.rl.environment.generic.RLSpace;
import eu.iv4xr.rl.environment.generic.ResetOptions;
import eu.iv4xr.rl.environment.generic.Step;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** H2: choose which product to restock. A step is one transaction, with three customers' orders. */
public final class Warehouse extends RLEnvironment<float[], Integer> {
  /**
   * @param url by default a database in memory that is private to its connection
   */
  public record Config(String url) {
    public Config() {
      this("jdbc:h2:mem:");
    }
  }

  private static final int PRODUCTS = 8;
  private static final int DAYS = 100;

  private final Connection database;
  private int day;

  public Warehouse(Config config) throws SQLException {
    super(RLSpace.box(0, 10_000, PRODUCTS), RLSpace.discrete(PRODUCTS));
    database = DriverManager.getConnection(config.url());
    database.setAutoCommit(false);
    update("CREATE TABLE product (id INT PRIMARY KEY, stock INT, price INT)");
    update("CREATE TABLE sale (sold_on INT, product INT REFERENCES product, quantity INT)");
    update("CREATE INDEX ON sale (sold_on)");
  }

  @Override
  public float[] reset(ResetOptions options) {
    day = 0;
    try {
      update("DELETE FROM sale");
      update("DELETE FROM product");
      for (int id = 0; id < PRODUCTS; id++) {
        update("INSERT INTO product VALUES (?, 10, ?)", id, random().integers(1, 20));
      }
      database.commit();
      return stock();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Step<float[]> step(Integer action) {
    day++;
    try {
      update("UPDATE product SET stock = stock + 6 WHERE id = ?", action);
      for (int order = 0; order < 3; order++) {
        int id = random().integers(PRODUCTS);
        int quantity = random().integers(1, 4);
        String take = "UPDATE product SET stock = stock - ?1 WHERE id = ?2 AND stock >= ?1";
        if (update(take, quantity, id) == 1) {
          update("INSERT INTO sale VALUES (?, ?, ?)", day, id, quantity);
        }
      }
      database.commit();
      return new Step<>(stock(), takings(), day == DAYS);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private int update(String sql, int... values) throws SQLException {
    try (PreparedStatement statement = database.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setInt(i + 1, values[i]);
      }
      return statement.executeUpdate();
    }
  }

  private float[] stock() throws SQLException {
    float[] stock = new float[PRODUCTS];
    try (PreparedStatement query = database.prepareStatement("SELECT id, stock FROM product");
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        stock[rows.getInt(1)] = rows.getInt(2);
      }
    }
    return stock;
  }

  private long takings() throws SQLException {
    String sql =
        "SELECT SUM(quantity * price) FROM sale JOIN product ON product = id WHERE sold_on = ?";
    try (PreparedStatement query = database.prepareStatement(sql)) {
      query.setInt(1, day);
      try (ResultSet row = query.executeQuery()) {
        row.next();
        return row.getLong(1);
      }
    }
  }

  @Override
  public void close() {
    try {
      database.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
