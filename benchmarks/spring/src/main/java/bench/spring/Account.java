package bench.spring;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Account {
  @Id private int id;
  private int balance;

  protected Account() {}

  Account(int id, int balance) {
    this.id = id;
    this.balance = balance;
  }

  public int balance() {
    return balance;
  }

  public void add(int amount) {
    balance += amount;
  }
}
