package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.proxy.sql.Oracle.Outcome;
import dev.sideduck.proxy.sql.Oracle.Verdict;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Tpch;
import org.junit.jupiter.api.Test;

class TpchTest {
    @Test
    void answersAllQueriesAsMySqlDoes() throws Exception {
        try (CopiedDatabase database = new CopiedDatabase(name -> Tpch.load(MySqlServer.shared(), name, 0.01))) {
            Oracle oracle = database.oracle();
            for (int number = 1; number <= Tpch.QUERIES; number++) {
                assertThat(oracle.compare(Tpch.query(number)))
                        .as("query %d", number)
                        .isEqualTo(new Outcome(Verdict.SAME, ""));
            }
        }
    }
}
