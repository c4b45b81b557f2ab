package dev.sideduck.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class SameAnswersTest {
    @Test
    void findsDifferencesThatADriverWouldHide() throws SQLException {
        MySqlServer server = MySqlServer.shared();
        try (Connection source = server.connect(server.createDatabase("source"));
                Connection copy = server.connect(server.createDatabase("copy"))) {
            String table = "CREATE TABLE t (flag TINYINT(1), day DATE, note VARBINARY(9))";
            RunSql.execute(source, "SET sql_mode = ''", table, "INSERT INTO t VALUES (1, 0, ''), (2, NULL, 0xFF)");
            RunSql.execute(copy, "SET sql_mode = ''", table, "INSERT INTO t VALUES (2, NULL, 0xFF), (1, 0, '')");
            SameAnswers comparison = new SameAnswers(source, copy);

            comparison.assertSameRows("SELECT * FROM t");
            comparison.assertSameOrderedRows("SELECT * FROM t ORDER BY flag");
            assertThatThrownBy(() -> comparison.assertSameOrderedRows("SELECT * FROM t"))
                    .hasMessageContaining("row 1");

            RunSql.execute(copy, "SET autocommit = 0");
            for (String change : new String[] {
                "UPDATE t SET flag = 3 WHERE flag = 2",
                "UPDATE t SET day = NULL",
                "UPDATE t SET note = NULLIF(note, '')",
                "UPDATE t SET note = 0xFE WHERE flag = 2",
                "INSERT INTO t VALUES (1, 0, ''), (1, 0, '')"
            }) {
                RunSql.execute(copy, change);
                assertThatThrownBy(() -> comparison.assertSameRows("SELECT * FROM t"), change)
                        .hasMessageContaining("only in the copy");
                RunSql.execute(copy, "ROLLBACK");
            }
        }
    }
}
