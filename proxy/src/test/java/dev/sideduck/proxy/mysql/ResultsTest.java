package dev.sideduck.proxy.mysql;

import static dev.sideduck.proxy.mysql.Twins.assertSame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sideduck.proxy.mysql.Twins.Driver;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.RunSql;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultsTest {
    @ParameterizedTest
    @EnumSource(Driver.class)
    void everyTypeReadsAsFromMySql(Driver driver) throws SQLException {
        // MariaDB tells its own driver alone that a LONGTEXT was declared as JSON.
        assumeFalse(Twins.MYSQL.flavor().isMariaDb() && driver.name().startsWith("MARIADB"));
        for (String table : List.of("numbers", "fractions", "strings", "times", "children")) {
            assertSame(
                    driver, connection -> Transcript.detailed(connection, "SELECT * FROM " + table + " t ORDER BY id"));
        }
    }

    @ParameterizedTest
    @EnumSource(Driver.class)
    void aCachedAnswerFollowsTheConnectionsSettings(Driver driver) throws SQLException {
        assertSame(driver, connection -> {
            List<String> lines = new ArrayList<>();
            for (String setting : List.of(
                    "time_zone = '+00:00'",
                    "time_zone = '+05:30'",
                    "character_set_results = utf8mb4",
                    "character_set_results = NULL")) {
                RunSql.execute(connection, "SET " + setting);
                for (int again = 0; again < 3; again++) {
                    lines.addAll(Transcript.detailed(connection, "SELECT * FROM times t ORDER BY id LIMIT 2"));
                    lines.addAll(Transcript.detailed(connection, "SELECT id, c FROM strings ORDER BY id"));
                }
            }
            return lines;
        });
    }

    /** MySQL's cursors pass through a temporary table, which changes such dates and the types of constants. */
    @ParameterizedTest
    @EnumSource(names = "CURSOR", mode = EnumSource.Mode.EXCLUDE)
    void impossibleDatesReadAsFromMySql(Driver driver) throws SQLException {
        assertSame(driver, connection -> Transcript.detailed(connection, "SELECT * FROM odd_times ORDER BY id"));
    }

    @ParameterizedTest
    @EnumSource(names = "CURSOR", mode = EnumSource.Mode.EXCLUDE)
    void constantsReadAsFromMySql(Driver driver) throws SQLException {
        Twins.assumeMySql8();
        assertSame(
                driver,
                connection -> Transcript.detailed(
                        connection,
                        "SELECT 1, 22 AS two, @@autocommit, @@session.wait_timeout, @@sql_mode, DATABASE()"));
    }

    @ParameterizedTest
    @EnumSource(Driver.class)
    void everyKindOfParameterFindsItsRow(Driver driver) throws SQLException {
        assertSame(driver, connection -> {
            List<String> lines = new ArrayList<>();
            lines.addAll(Transcript.detailed(
                    connection,
                    "SELECT id FROM numbers WHERE flag = ? AND tiny = ? AND small = ? AND medium = ? AND big = ?",
                    true,
                    (byte) -128,
                    Short.MIN_VALUE,
                    -8388608,
                    Long.MIN_VALUE));
            lines.addAll(Transcript.detailed(
                    connection,
                    "SELECT id FROM fractions WHERE fz = ? AND d = ? AND money = ?",
                    1.5f,
                    1e15,
                    new BigDecimal("-0.05")));
            lines.addAll(Transcript.detailed(
                    connection,
                    "SELECT id FROM strings WHERE c = ? AND vb = ? AND ? IS NULL",
                    "É",
                    new byte[] {-1, '\'', 0, '\\'},
                    null));

            assertThat(lines).hasSize(6);
            lines.addAll(Transcript.detailed(
                    connection, "SELECT id FROM numbers WHERE ubig = ?", new BigDecimal("18446744073709551615")));
            return lines;
        });
    }

    /** Not compared, since MySQL 9 rejects these as MariaDB's driver encodes them. */
    @ParameterizedTest
    @EnumSource(Driver.class)
    void datesAndTimesFindTheirRow(Driver driver) throws SQLException {
        try (Connection copy = driver.connect(Twins.PORT, Twins.DATABASE, Twins.NO_PASSWORD, "")) {
            assertThat(Transcript.detailed(
                            copy,
                            "SELECT id FROM times WHERE d = ? AND dt3 = ? AND t6 = ? LIMIT ?",
                            LocalDate.of(9999, 12, 31),
                            LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_000_000),
                            LocalTime.ofNanoOfDay(1000),
                            5))
                    .hasSize(2)
                    .last()
                    .asString()
                    .startsWith("id | 1 |");
        }
    }

    @ParameterizedTest
    @EnumSource(Driver.class)
    void aStreamedParameterIsUsedOnce(Driver driver) throws SQLException {
        assertSame(driver, connection -> {
            PreparedStatement statement = connection.prepareStatement("SELECT id FROM strings WHERE vb = ?");
            statement.setBinaryStream(1, new ByteArrayInputStream(new byte[] {-1, '\'', 0, '\\'}));
            List<String> found = Transcript.rows(statement.executeQuery());
            statement.setBytes(1, new byte[] {1});
            found.addAll(Transcript.rows(statement.executeQuery()));
            return found;
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"SET time_zone = '-05:30'", "SET character_set_results = latin1", "SET NAMES utf8mb3"})
    void valuesFollowTheConnection(String setting) throws SQLException {
        assertSame(Driver.PREPARED, connection -> {
            RunSql.execute(connection, setting);
            List<String> lines = Transcript.detailed(connection, "SELECT ts, changed FROM times ORDER BY id");
            lines.addAll(Transcript.detailed(connection, "SELECT c, v, west, t, e, j FROM strings ORDER BY id"));
            return lines;
        });
    }

    @Test
    void aNamedZoneChangesItsOffset() throws SQLException {
        try (Connection copy = Twins.sideduck()) {
            RunSql.execute(copy, "SET time_zone = 'Europe/Paris'");

            assertThat(RunSql.column(copy, "SELECT ts FROM times ORDER BY id"))
                    .containsExactly("2038-01-19 04:14:07", "2024-03-31 03:00:00", "NULL");
        }
    }

    @Test
    void packetsOverSixteenMegabytesGoBothWays() throws SQLException {
        Twins.assumeMySql8();
        String large = "z".repeat(17 << 20);
        try (Connection mysql = Twins.MYSQL.connect(Twins.DATABASE)) {
            RunSql.execute(mysql, "INSERT INTO events VALUES (-1, REPEAT('z', " + large.length() + "))");
            for (Driver driver : List.of(Driver.TEXT, Driver.PREPARED)) {
                assertSame(driver, c -> Transcript.detailed(c, "SELECT /*+ FRESH */ note FROM events WHERE id = -1"));
            }
            try (Connection copy = Twins.sideduck()) {
                assertThat(RunSql.value(copy, "SELECT 7 /* " + large + " */")).isEqualTo("7");
            }
            RunSql.execute(mysql, "DELETE FROM events WHERE id = -1");
        }
    }

    @Test
    void twoCursorsStayOpenInOneTransaction() throws SQLException {
        try (Connection copy = Twins.sideduck("useCursorFetch=true", "defaultFetchSize=777");
                Statement up = copy.createStatement();
                Statement down = copy.createStatement()) {
            copy.setAutoCommit(false);
            ResultSet rising = up.executeQuery("SELECT i FROM counted ORDER BY i");
            ResultSet falling = down.executeQuery("SELECT i FROM counted ORDER BY i DESC");
            for (int i = 0; i < 10_000; i++) {
                assertThat(rising.next() && falling.next()).isTrue();
                assertThat(List.of(rising.getInt(1), falling.getInt(1))).containsExactly(i, 9999 - i);
            }
            assertThat(rising.next()).isFalse();
        }
    }

    @Test
    void aResultLargerThanMemoryStreams() throws SQLException {
        Connection copy = Twins.sideduck();
        Statement statement = copy.createStatement();
        statement.setFetchSize(Integer.MIN_VALUE);
        ResultSet rows = statement.executeQuery("SELECT a.i, b.i, c.i FROM counted a, counted b, counted c");
        for (int i = 0; i < 300_000; i++) {
            assertThat(rows.next()).isTrue();
        }
        String id = String.valueOf(
                copy.unwrap(com.mysql.cj.jdbc.JdbcConnection.class).getId());
        copy.abort(Runnable::run);

        try (Connection other = Twins.sideduck()) {
            Await.until(
                    "the query's end",
                    () -> !RunSql.column(other, "SHOW PROCESSLIST").contains(id));
        }
    }

    @Test
    void maxRowsLimitsTheResult() throws SQLException {
        assertSame(Driver.TEXT, connection -> {
            Statement statement = connection.createStatement();
            statement.setMaxRows(3);
            List<String> lines = Transcript.rows(statement.executeQuery("SELECT i FROM counted ORDER BY i"));
            statement.setMaxRows(0);
            lines.addAll(Transcript.rows(statement.executeQuery("SELECT i FROM counted WHERE i < 5 ORDER BY i")));
            return lines;
        });
    }

    @Test
    void severalStatementsGiveSeveralResults() throws SQLException {
        assertSame(
                Driver.TEXT,
                connection -> {
                    Statement statement = connection.createStatement();
                    statement.execute("SET @a = ';'; SELECT @a; SELECT i FROM counted WHERE i = 3;");
                    List<String> lines = new ArrayList<>();
                    while (statement.getMoreResults()) {
                        lines.addAll(Transcript.rows(statement.getResultSet()));
                    }
                    return lines;
                },
                "allowMultiQueries=true");
    }
}
