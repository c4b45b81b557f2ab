package dev.sideduck.proxy.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.proxy.mysql.Twins.Driver;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Resources;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TemporaryTablesTest {
    private static final String MAKER = Twins.DATABASE + "_maker";

    @BeforeAll
    static void createAccount() {
        Twins.MYSQL.executeIn(
                Twins.DATABASE,
                "CREATE USER " + MAKER + " IDENTIFIED BY '" + MySqlServer.PASSWORD + "'",
                "GRANT ALL ON " + Twins.DATABASE + ".* TO " + MAKER);
    }

    private static void assertSame(Driver driver, Twins.Calls calls) throws SQLException {
        try (Connection mysql = driver.connect(Twins.MYSQL.port(), Twins.DATABASE, MAKER, MySqlServer.PASSWORD);
                Connection copy = driver.connect(Twins.PORT, Twins.DATABASE, MySqlServer.USER, MySqlServer.PASSWORD)) {
            Iterator<String> ours = calls.on(copy).iterator();
            calls.on(mysql).forEach(theirs -> assertThat(ours.next()).isEqualTo(theirs));
        }
    }

    static Stream<String> scripts() {
        return Stream.of(Resources.text(Twins.class, "temporary.sql")
                .replaceFirst("--.*\n", "")
                .split("\n\n", -1));
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void behaveAsOnMySql(String script) throws SQLException {
        assertSame(Driver.TEXT, connection -> {
            List<String> lines = new ArrayList<>();
            for (String sql : script.strip().split("\n", -1)) {
                lines.addAll(Transcript.of(connection, sql));
                if (sql.matches("(INSERT|REPLACE|DELETE).*")
                        && lines.get(lines.size() - 1).endsWith("OK")) {
                    lines.add(sql + " affects " + RunSql.value(connection, "SELECT ROW_COUNT()"));
                }
            }
            return lines;
        });
    }

    @Test
    void takeParametersAndManySmallWrites() throws SQLException {
        assertSame(Driver.PREPARED, connection -> {
            Transcript.of(connection, "CREATE TEMPORARY TABLE t (name VARCHAR(9), id INT)");
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t (id, name) VALUES (?, ?)")) {
                for (int i = 0; i < 40; i++) {
                    insert.setInt(1, -i);
                    insert.setString(2, "Ω" + i);
                    insert.executeUpdate();
                }
            }
            return Transcript.of(connection, "SELECT * FROM t");
        });
    }

    @Test
    void arePrivateAndNeverCached() throws SQLException {
        try (Connection first = Twins.sideduck();
                Connection second = Twins.sideduck()) {
            String count = "SELECT COUNT(*) + 0 FROM numbers";
            String real = String.valueOf(RunSql.value(second, count));
            Transcript.of(first, "CREATE TEMPORARY TABLE numbers (id INT)", "CREATE TEMPORARY TABLE mine (id INT)");
            assertThat(String.valueOf(RunSql.value(first, count)))
                    .isEqualTo("0")
                    .isNotEqualTo(real);
            assertThat(String.valueOf(RunSql.value(second, count))).isEqualTo(real);
            assertThat(Transcript.of(second, "SELECT * FROM mine")).allMatch(line -> line.contains("1146"));
            assertThat(Transcript.of(first, "SHOW CREATE TABLE mine", "DESCRIBE mine"))
                    .allMatch(line -> line.matches("(?s).*(CREATE TEMPORARY|Field=id).*"));
        }
    }

    @Test
    void refuseWhatTheyCannotDoExactly() throws SQLException {
        try (Connection copy = Twins.limited()) {
            Transcript.of(copy, "CREATE TEMPORARY TABLE t (a TINYINT PRIMARY KEY, b CHAR(1))");
            assertThat(Transcript.of(
                            copy,
                            "INSERT INTO t VALUES (300, '')",
                            "INSERT IGNORE INTO t VALUES (1, 'long')",
                            "INSERT INTO t VALUES (1, '') ON DUPLICATE KEY UPDATE b = 'x'",
                            "CREATE TEMPORARY TABLE u (a INT CHECK (a > 0))"))
                    .allMatch(line -> line.endsWith("1235 42000"));
            assertThat(Transcript.of(
                            copy, "INSERT INTO t (a) SELECT id FROM numbers", "CREATE TEMPORARY TABLE u LIKE numbers"))
                    .allMatch(line -> line.endsWith("1142 42000"));
            assertThat(Transcript.of(copy, "INSERT INTO children (id) SELECT a FROM t", "DROP TABLE t, children"))
                    .allMatch(line -> line.endsWith("1290 HY000"));
        }
    }

    @Test
    void stayOnTheCopyForAReadOnlyUserWhoseOtherStatementsAreForwarded() throws SQLException {
        try (Connection reports = Driver.TEXT.connect(Proxied.PORT, Proxied.DATABASE, "reports", Proxied.PASSWORD)) {
            assertThat(Transcript.of(
                            reports,
                            "CREATE TEMPORARY TABLE picked SELECT id FROM fixed WHERE id > 1",
                            "BEGIN",
                            "INSERT INTO picked VALUES (1)",
                            "SELECT * FROM audit",
                            "SELECT COUNT(*) FROM picked",
                            "ROLLBACK",
                            "SELECT COUNT(*) FROM picked JOIN fixed USING (id)",
                            "SELECT COUNT(*) FROM picked JOIN audit USING (id)"))
                    .map(line -> line.replaceFirst(".* -> ", ""))
                    .containsExactly("OK", "OK", "OK", "[[id=5]]", "1235 42000", "OK", "[[COUNT(*)=2]]", "1146 42S02");
        }
    }
}
