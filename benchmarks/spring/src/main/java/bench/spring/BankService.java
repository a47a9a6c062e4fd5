package bench.spring;

import java.util.List;
import org.springframework.data.domain.Sort;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional
public class BankService {
  private final Accounts accounts;

  public BankService(Accounts accounts) {
    this.accounts = accounts;
  }

  /** Replaces all accounts. */
  public void open(int[] balances) {
    accounts.deleteAllInBatch();
    for (int id = 0; id < balances.length; id++) {
      accounts.save(new Account(id, balances[id]));
    }
  }

  /** Returns false, and moves nothing, if the payer has too little. */
  public boolean transfer(int from, int to, int amount) {
    Account payer = accounts.findById(from).orElseThrow();
    if (payer.balance() < amount) {
      return false;
    }
    payer.add(-amount);
    accounts.findById(to).orElseThrow().add(amount);
    return true;
  }

  @Transactional(readOnly = true)
  public List<Integer> balances() {
    return accounts.findAll(Sort.by("id")).stream().map(Account::balance).toList();
  }
}
