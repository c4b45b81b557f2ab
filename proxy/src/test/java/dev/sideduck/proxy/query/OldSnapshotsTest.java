package dev.sideduck.proxy.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("soak")
class OldSnapshotsTest {
    private static Connection connect(TestSidecar sidecar, String database) throws SQLException {
        return DriverManager.getConnection(
                RunSql.jdbcUrl(sidecar.port(Key.MYSQL_PORT), database), MySqlServer.USER, MySqlServer.PASSWORD);
    }

    @Test
    void endBeforeTheyBloatTheFile() throws SQLException {
        MySqlServer mysql = MySqlServer.shared();
        String database = mysql.createDatabase("snapshots");
        mysql.executeIn(
                database,
                "CREATE TABLE quiet (id INT PRIMARY KEY)",
                "CREATE TABLE churned (id INT AUTO_INCREMENT PRIMARY KEY, n INT, noise VARBINARY(1000))",
                "INSERT INTO churned (n, noise) VALUES (0, RANDOM_BYTES(1000))");
        for (int doublings = 0; doublings < 13; doublings++) {
            mysql.executeIn(database, "INSERT INTO churned (n, noise) SELECT 0, RANDOM_BYTES(1000) FROM churned");
        }
        try (TestSidecar sidecar = new TestSidecar(mysql.sourceUrl(database), Map.of());
                Connection transaction = connect(sidecar, database);
                Connection slow = connect(sidecar, database);
                Connection fresh = connect(sidecar, database);
                Statement streaming = slow.createStatement()) {
            RunSql.execute(fresh, "SET sideduck_fresh = ON");
            RunSql.execute(transaction, "BEGIN", "SELECT COUNT(*) FROM quiet");
            streaming.setFetchSize(Integer.MIN_VALUE);
            ResultSet unread =
                    streaming.executeQuery("SELECT a.noise FROM churned a, (SELECT id FROM churned LIMIT 8) b");
            for (int round = 1; round <= 18; round++) {
                mysql.executeIn(database, "UPDATE churned SET n = n + 1");
                assertThat(RunSql.value(fresh, "SELECT MIN(n) FROM churned")).isEqualTo(Integer.toString(round));
            }

            assertThat(sidecar.sidecar().replica().status().fileBytes()).isLessThan(130L << 20);
            assertThatThrownBy(() -> {
                        while (unread.next()) {
                            assertThat(unread.getBytes(1)).hasSize(1000);
                        }
                    })
                    .hasMessageContaining("three times its data");
            assertThat(RunSql.value(transaction, "SELECT COUNT(*) FROM quiet")).isEqualTo("0");
            assertThatThrownBy(() -> RunSql.value(transaction, "SELECT MIN(n) FROM churned"))
                    .hasStackTraceContaining("start a new transaction");
        } finally {
            mysql.execute("DROP DATABASE " + database);
        }
    }
}
