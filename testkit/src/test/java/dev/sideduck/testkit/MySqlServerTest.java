package dev.sideduck.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class MySqlServerTest {
    @Test
    void keepsDataAcrossRestartsAndGivesTheReplicationUserNoWrites() throws SQLException {
        try (MySqlServer server = MySqlServer.start("--max-connections=77")) {
            String database = server.createDatabase("kept");
            server.runScript(database, "CREATE TABLE t (v VARCHAR(9)) CHARSET utf8mb4; INSERT INTO t VALUES ('é;');");
            server.restart();
            try (Connection connection =
                    DriverManager.getConnection(server.jdbcUrl(database), MySqlServer.USER, MySqlServer.PASSWORD)) {
                assertThat(RunSql.value(connection, "SELECT v FROM t")).isEqualTo("é;");
                assertThat(RunSql.value(connection, "SELECT @@max_connections")).isEqualTo("77");
                assertThat(RunSql.value(connection, "SELECT @@log_bin")).isEqualTo("1");
                assertThatThrownBy(() -> RunSql.execute(connection, "DELETE FROM t"))
                        .hasMessageContaining("denied");
            }
        }
    }
}
