package dev.sideduck.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("soak")
class TpchTest {
    @Test
    void everyQueryGivesAsManyRowsAsTheGeneratorsOwnAnswer() throws SQLException {
        MySqlServer server = MySqlServer.shared();
        assumeFalse(server.flavor() == Flavor.MYSQL_5_7, "no WITH");
        String database = server.createDatabase("tpch");
        Tpch.load(server, database, 0.01);
        try (Connection connection = server.connect(database)) {
            for (int number = 1; number <= Tpch.QUERIES; number++) {
                long expected = Resources.text(TpchTable.class, "queries/q" + number + ".result")
                        .lines()
                        .filter(line -> !line.startsWith("--"))
                        .count();
                assertThat(RunSql.rows(connection, Tpch.query(number)))
                        .as("query " + number)
                        .hasSize((int) expected);
            }
        }
    }
}
