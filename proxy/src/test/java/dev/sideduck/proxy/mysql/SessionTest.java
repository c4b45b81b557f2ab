package dev.sideduck.proxy.mysql;

import static dev.sideduck.proxy.mysql.Twins.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.proxy.mysql.Twins.Driver;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest {
    private static final String COUNT = "SELECT COUNT(*) FROM events";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET @a = 1, @B := 'x', @c = 1.50, @d = 1e3, @e = x'41', @f = NULL; SELECT @a, @b, @c, @d, @e, @f, @g",
                "SET @n = 0, @t = 0; SELECT i, @n := @n + 1, @t := @t + i / 4 FROM counted ORDER BY i DESC LIMIT 1, 3; SELECT @n, @t",
                "SELECT @m := MAX(i), @w := 'é' FROM counted; SELECT @k := i FROM counted WHERE i < 0; SET @x = (@y := 2); SELECT @m + 1, @w, @k, @y",
                "SET @p = NULL, @q = ''; SELECT w, @p = w, @q = w, @p := w, @q := w FROM (SELECT 'a' AS w UNION ALL SELECT 'A') t; SELECT @p",
                "SET @a = 1; SET @a = @a + 1, @b = @a; SELECT @a, @b",
                "SET @n = (SELECT MAX(i) FROM counted); SELECT i FROM counted WHERE i = @n",
                "SET sql_mode = 'ansi_quotes,no_zero_date'; SELECT @@sql_mode; SELECT \"i\" FROM counted WHERE i = 1",
                "SET sql_mode = ''; SET sql_mode = DEFAULT; SELECT @@sql_mode, @@global.sql_mode",
                "/*!40101 SET @old = @@time_zone, time_zone = '+1:00' */; SELECT @@time_zone; SET time_zone = @old; SELECT @@time_zone",
                "SET time_zone = '+15:00'; SET time_zone = 'Nowhere'; SET no_such_variable = 1; SELECT @@no_such_variable",
                "SET autocommit = 2; SET div_precision_increment = 2, autocommit = 2; SELECT 1 / 3",
                "SET @@session.default_week_format = 99; SELECT @@default_week_format",
                "SET NAMES utf8mb4 COLLATE utf8mb4_bin; SELECT 'a' = 'A', @@collation_connection",
                "SET NAMES latin1; SELECT @@character_set_client, @@character_set_results, @@collation_connection",
                "SET sql_select_limit = 0; SELECT 1; SET @a = 1 + 1; SET sql_select_limit = DEFAULT; SELECT @a",
                "SET timestamp = 86400.5, time_zone = '+00:00'; SELECT NOW(1)",
                "SET foreign_key_checks = 0; SELECT @@foreign_key_checks; SHOW VARIABLES LIKE 'FOREIGN\\_key_c%s'",
                "SHOW VARIABLES WHERE Variable_name IN ('autocommit', 'time_zone')",
                "BEGIN; SET TRANSACTION READ ONLY; SAVEPOINT a; SAVEPOINT b; ROLLBACK TO a; RELEASE SAVEPOINT b; COMMIT; ROLLBACK TO a",
                "START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT; COMMIT AND CHAIN; SET TRANSACTION READ ONLY; ROLLBACK WORK",
                "SELECT SQL_CALC_FOUND_ROWS i, i FROM counted WHERE i < 50 ORDER BY 1 LIMIT 3, 2; SELECT FOUND_ROWS(); SELECT FOUND_ROWS()",
                "SELECT SQL_CALC_FOUND_ROWS DISTINCT i % 7 FROM counted LIMIT 0; SELECT FOUND_ROWS()",
                "SELECT MAX(i), 'é' INTO @a, @B FROM counted; SELECT ROW_COUNT(), @a, @b; SELECT i FROM counted WHERE i < 0 INTO @a; SELECT @a",
                "SELECT i INTO @a FROM counted ORDER BY i; SELECT 1, 2 INTO @a",
                "PREPARE S FROM 'SELECT i FROM counted WHERE i > ? ORDER BY i LIMIT ?'; SET @a = 7, @b = 2; EXECUTE s USING @a, @b; EXECUTE s; DROP PREPARE s; EXECUTE s",
                "SET @q = CONCAT('SET @a = ', 2); PREPARE s FROM @q; EXECUTE s; SELECT @a; PREPARE s FROM 'SELEC'; DEALLOCATE PREPARE s",
                "SELECT /*+ SET_VAR(div_precision_increment = 8) SET_VAR(default_week_format = 1) */ MAX(i) / 7 AS q, WEEK('2024-01-01') FROM counted; SELECT 1 / 7",
                "SELECT /*+ SET_VAR(time_zone = '+05:00') */ ts FROM times ORDER BY id; SELECT /*+ SET_VAR(time_zone = 'xx') */ ts FROM times ORDER BY id",
                "SELECT /*+ SET_VAR(sql_select_limit = 2) */ i FROM counted WHERE i < 5 ORDER BY i",
                "SET session_track_schema = OFF, session_track_system_variables = 'autocommit', lc_time_names = 'DE_de'; SELECT @@session_track_schema, @@lc_time_names; SET lc_time_names = 'xx'",
                "USE information_schema; SELECT DATABASE(); USE no_such_database; SELECT DATABASE()",
                "SELECT * FROM missing; SELECT missing FROM counted; SELEC 1; KILL 999999; DO (SELECT MAX(i) FROM counted); SHOW WARNINGS"
            })
    void statementsAnswerAsOnMySql(String script) throws SQLException {
        assertSame(Driver.TEXT, connection -> Transcript.of(connection, script.split("; ", -1)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1290 | INSERT INTO events VALUES (1, 'x')",
                "1290 | DROP TABLE events",
                "1290 | SELECT * FROM events FOR UPDATE",
                "1290 | SET GLOBAL sql_mode = ''",
                "1235 | SET sql_auto_is_null = 1",
                "1235 | SET sql_mode = 'PAD_CHAR_TO_FULL_LENGTH'",
                "1235 | SET NAMES sjis",
                "1231 | SET sideduck_dialect = 'oracle'",
                "1064 | SELECT 1; SELECT 2"
            })
    void refusesWhatItCannotHonour(int error, String sql) throws SQLException {
        try (Connection copy = Twins.sideduck()) {
            assertThat(Transcript.of(copy, sql).get(0)).contains("-> " + error);
            assertThat(RunSql.rows(copy, "SHOW ERRORS").get(0).get(1)).isEqualTo(String.valueOf(error));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Connection.TRANSACTION_READ_COMMITTED, Connection.TRANSACTION_REPEATABLE_READ})
    void theIsolationLevelReportedIsTheOneGiven(int level) throws SQLException {
        try (Connection copy = Twins.sideduck()) {
            copy.setTransactionIsolation(level);
            copy.setAutoCommit(false);
            Twins.write("DO 0");
            long before = Long.parseLong(RunSql.value(copy, COUNT));
            Twins.write("INSERT INTO events (note) VALUES ('later')");

            assertThat(copy.getTransactionIsolation()).isEqualTo(level);
            assertThat(Long.parseLong(RunSql.value(copy, COUNT)) - before)
                    .isEqualTo(level == Connection.TRANSACTION_READ_COMMITTED ? 1 : 0);
            copy.commit();
            assertThat(Long.parseLong(RunSql.value(copy, COUNT)) - before).isEqualTo(1);
        }
    }

    @Test
    void lockedTablesDoNotChangeUntilTheyAreUnlocked() throws SQLException {
        try (Connection copy = Twins.sideduck("sessionVariables=sideduck_fresh=ON")) {
            long before = Long.parseLong(RunSql.value(copy, COUNT));
            RunSql.execute(copy, "LOCK TABLES events READ", "COMMIT");
            Twins.write("INSERT INTO events (note) VALUES ('later')");
            assertThat(Long.parseLong(RunSql.value(copy, COUNT))).isEqualTo(before);
            RunSql.execute(copy, "UNLOCK TABLES");
            assertThat(Long.parseLong(RunSql.value(copy, COUNT))).isEqualTo(before + 1);
        }
    }

    @Test
    void aClientThatRequiresTlsNeedsNoCertificateSetUp() throws SQLException {
        try (Connection copy = Twins.sideduck("sslMode=REQUIRED")) {
            assertThat(RunSql.rows(copy, "SHOW STATUS LIKE 'Ssl_version'")
                            .get(0)
                            .get(1))
                    .startsWith("TLSv1.");
        }
    }

    @Test
    void aFreshSessionSeesEachCommitAndTellsItsLag() throws SQLException {
        try (Connection copy = Twins.sideduck("sessionVariables=sideduck_fresh=ON");
                Connection mysql = Twins.MYSQL.connect(Twins.DATABASE)) {
            assertThat(RunSql.column(copy, "SELECT @@sideduck_last_lag")).containsExactly("NULL");
            for (int i = 0; i < 5; i++) {
                RunSql.execute(mysql, "INSERT INTO events (note) VALUES ('now')");
                assertThat(RunSql.value(copy, COUNT)).isEqualTo(RunSql.value(mysql, COUNT));
            }

            assertThat(Double.parseDouble(RunSql.value(copy, "SELECT @@sideduck_last_lag")))
                    .isBetween(0.0, 60.0);
            assertThat(RunSql.value(copy, "SELECT @@sideduck_last_position")).containsPattern("[:-]\\d");
            assertThat(Transcript.of(copy, "SHOW REPLICA STATUS").get(0))
                    .containsPattern("Replica_SQL_Running=Yes.*Seconds_Behind_Source=\\d+");
        }
    }

    @Test
    void maxLagRefusesAnOlderAnswerButNotAPoolsTest() throws SQLException {
        try (Connection copy = Twins.sideduck()) {
            assertThat(Transcript.of(copy, "SET sideduck_max_lag = 0.000000001", COUNT, "SELECT 1"))
                    .satisfiesExactly(
                            set -> assertThat(set).endsWith("OK"),
                            count -> assertThat(count).contains("-> 50001"),
                            one -> assertThat(one).endsWith("[[1=1]]"));
        }
    }

    @Test
    void theDialectCanBeSwitched() throws SQLException {
        try (Connection copy = Twins.sideduck()) {
            RunSql.execute(copy, "SET sideduck_dialect = 'duckdb'");

            assertThat(RunSql.rows(copy, "SELECT max(i) // 2, '\\', [1, 2] FROM counted"))
                    .containsExactly(List.of("4999", "\\", "[1,2]"));
            assertThat(copy.isReadOnly()).isFalse();
            RunSql.execute(copy, "SET sideduck_dialect = mysql");
            assertThat(RunSql.value(copy, "SELECT 7 DIV 2")).isEqualTo("3");
        }
    }

    @Test
    void explainShowsTheRouteAndDuckDbsPlan() throws SQLException {
        try (Connection copy = Twins.sideduck()) {
            assertThat(RunSql.value(copy, "EXPLAIN SELECT SUM(i) FROM counted"))
                    .startsWith("Route: duckdb\nDuckDB runs: ")
                    .containsIgnoringCase("aggregate");
            assertThat(RunSql.value(copy, "EXPLAIN ANALYZE SELECT SUM(i) FROM counted"))
                    .containsIgnoringCase("total time");
        }
    }
}
