package dev.sideduck.proxy.mysql;

import static dev.sideduck.proxy.mysql.Proxied.DATABASE;
import static dev.sideduck.proxy.mysql.Proxied.PASSWORD;
import static dev.sideduck.proxy.mysql.Proxied.connect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.mysql.Twins.Driver;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.RunSql;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForwardingTest {
    private static final String READ = "SELECT COUNT(*) FROM fixed";

    private static String routeOfLookup(Connection connection) {
        assertThat(RunSql.value(connection, "SELECT id FROM fixed WHERE id = 2 AND " + System.nanoTime()))
                .isEqualTo("2");
        return route(connection);
    }

    private static String route(Connection connection) {
        return RunSql.value(connection, "SELECT @@sideduck_last_route");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "duckdb | SELECT COUNT(*) FROM fixed",
                "duckdb | SELECT id FROM accounts",
                "duckdb | CALL shade(); DROP TEMPORARY TABLE fixed; SET sideduck_own_writes = OFF; SELECT COUNT(*) FROM fixed",
                "duckdb | LOCK TABLES audit READ; UNLOCK TABLES; SET sideduck_own_writes = OFF; SELECT COUNT(*) FROM fixed",
                "duckdb | START TRANSACTION READ ONLY; SELECT COUNT(*) FROM fixed",
                "duckdb | SET SESSION TRANSACTION READ ONLY; SET autocommit = 0; SELECT COUNT(*) FROM fixed",
                "duckdb | BEGIN; SELECT /*+ ROUTE_DUCKDB */ COUNT(*) FROM fixed",
                "duckdb | SET sql_auto_is_null = 1; SET sql_auto_is_null = 0; SELECT COUNT(*) FROM fixed",
                "duckdb | DO 0; SET session_track_schema = OFF; SELECT COUNT(*) FROM fixed",
                "mysql: session_state | SET sql_auto_is_null = 1; SELECT COUNT(*) FROM fixed",
                "mysql: session_state | CREATE TEMPORARY TABLE fixed (id INT); SELECT COUNT(*) FROM fixed",
                "duckdb | START TRANSACTION READ ONLY; SELECT at FROM fixed WHERE id = 1",
                "duckdb | SELECT id FROM accounts WHERE id = 1",
                "duckdb | SET sideduck_lookups = OFF; SELECT at FROM fixed WHERE id = 3",
                "mysql: lookup | SELECT at FROM fixed WHERE id = 1",
                "mysql: locking_read | SELECT id FROM fixed FOR UPDATE",
                "mysql: transaction | BEGIN; SELECT COUNT(*) FROM fixed",
                "mysql: transaction | SET autocommit = 0; SELECT COUNT(*) FROM fixed",
                "mysql: not_replicated | SELECT * FROM audit",
                "mysql: unsupported | SELECT hash FROM accounts",
                "mysql: not_replicated | SELECT * FROM accounts",
                "mysql: unsupported | SELECT peek() FROM fixed",
                "mysql: lag | SET sideduck_max_lag = 0.000000001; SELECT COUNT(*) FROM fixed"
            })
    void routes(String route, String script) throws SQLException {
        try (Connection app = connect(Driver.TEXT)) {
            String[] statements = script.split("; ", -1);
            RunSql.execute(app, statements);

            assertThat(route(app)).isEqualTo(route);
            assertThat(RunSql.value(app, "EXPLAIN " + statements[statements.length - 1]))
                    .startsWith("Route: " + route.replaceFirst(":.*", ""))
                    .contains(route.replaceFirst(".* ", ""));
        }
        if (route.startsWith("mysql")) {
            assertThat(Proxied.SIDECAR.metric(
                            "sideduck_forwarded_statements_total{reason=\"" + route.substring(7) + "\""))
                    .isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET @a = 'é', @b = 1.50, @c = 2e0, time_zone = '+03:00'; SELECT @a, @b, @c, @@time_zone FROM audit",
                "SELECT id INTO @n FROM audit; SELECT @n; SELECT COUNT(*) FROM fixed WHERE id < @n",
                "DO 0; SET time_zone = '+03:00'; SELECT at FROM fixed WHERE id = 1; CALL twice(); SELECT at FROM fixed WHERE id = 1",
                "DO 0; SET NAMES utf8mb4 COLLATE utf8mb4_bin; SELECT 'a' = 'A' FROM fixed",
                "UPDATE audit SET id = id; SELECT ROW_COUNT(); SELECT LAST_INSERT_ID(7); SELECT LAST_INSERT_ID()",
                "SELECT SQL_CALC_FOUND_ROWS id FROM fixed ORDER BY id LIMIT 1; SELECT FOUND_ROWS()",
                "INSERT IGNORE INTO fixed VALUES (1, NULL); SHOW WARNINGS; INSERT INTO fixed VALUES (1, NULL); SHOW ERRORS",
                "START TRANSACTION READ ONLY; SELECT COUNT(*) FROM fixed; DELETE FROM fixed; COMMIT",
                "SET TRANSACTION READ ONLY; DELETE FROM fixed",
                "BEGIN; SAVEPOINT a; DELETE FROM fixed; SELECT COUNT(*) FROM fixed; ROLLBACK TO a; COMMIT; SELECT COUNT(*) FROM fixed",
                "CALL shade(); SELECT SUM(id) FROM fixed; DROP TEMPORARY TABLE fixed; SELECT SUM(id) FROM fixed",
                "INSERT INTO watched VALUES (1); SELECT SUM(id) FROM fixed",
                "PREPARE s FROM 'CREATE TEMPORARY TABLE other (id INT)'; EXECUTE s; SELECT SUM(id) FROM fixed; ALTER TABLE other RENAME fixed; SELECT SUM(id) FROM fixed",
                "CALL quietly(); SELECT at FROM fixed WHERE id = 1; SELECT shift(); SELECT at FROM fixed WHERE id = 1",
                "LOCK TABLES audit READ; SELECT SUM(id) FROM fixed; UNLOCK TABLES; SELECT SUM(id) FROM fixed",
                "PREPARE s FROM 'SELECT ?'; SET @a = 3; EXECUTE s USING @a",
                "SHOW TABLES; DESCRIBE audit; SELECT * FROM missing; SELEC 1; USE missing; USE information_schema; SELECT DATABASE()"
            })
    void theConnectionBehavesAsMySqls(String script) throws SQLException {
        String[] statements = script.split("; ", -1);
        try (Connection app = connect(Driver.TEXT);
                Connection mysql = Driver.TEXT.connect(Proxied.MYSQL.port(), DATABASE, Proxied.WRITER, PASSWORD)) {
            assertThat(Transcript.of(app, statements)).containsExactlyElementsOf(Transcript.of(mysql, statements));
        }
    }

    @ParameterizedTest
    @EnumSource(value = Driver.class, names = "CURSOR", mode = EnumSource.Mode.EXCLUDE)
    void aLookupHasItsOwnClientsSettingsOnASharedConnection(Driver driver) throws SQLException {
        String lookup = "SELECT *, MONTHNAME(at), 'é' = ?, id / 3 FROM fixed WHERE id = ?";
        for (String settings : List.of(
                "time_zone = '+05:00', lc_time_names = 'ru_RU'",
                "div_precision_increment = 2, collation_connection = utf8mb4_bin")) {
            try (Connection app = connect(driver);
                    Connection mysql = driver.connect(Proxied.MYSQL.port(), DATABASE, Proxied.WRITER, PASSWORD)) {
                RunSql.execute(app, "SET " + settings);
                RunSql.execute(mysql, "SET " + settings);

                assertThat(Transcript.detailed(app, lookup, "E", 1))
                        .isEqualTo(Transcript.detailed(mysql, lookup, "E", 1));
                assertThat(route(app)).isEqualTo("mysql: lookup");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Driver.class)
    void aConnectionReadsItsOwnWrites(Driver driver) throws SQLException {
        byte[] body = {-1, '\'', 0};
        try (Connection app = connect(driver);
                PreparedStatement insert = app.prepareStatement(
                        "INSERT INTO notes (body, n) VALUES (?, ?)", Statement.RETURN_GENERATED_KEYS);
                PreparedStatement select = app.prepareStatement("SELECT body, n FROM notes WHERE id + 0 = ?")) {
            for (int i = 0; i < 8; i++) {
                insert.setBinaryStream(1, new ByteArrayInputStream(body));
                insert.setInt(2, i);
                assertThat(insert.executeUpdate()).isEqualTo(1);
                ResultSet key = insert.getGeneratedKeys();
                key.next();
                select.setInt(1, key.getInt(1));
                ResultSet row = select.executeQuery();

                assertThat(row.next()).isTrue();
                assertThat(row.getBytes(1)).isEqualTo(body);
                assertThat(row.getInt(2)).isEqualTo(i);
            }
            Await.until(
                    "a read from the copy",
                    () -> RunSql.value(app, READ).equals("3") && route(app).equals("duckdb"));
        }
    }

    @Test
    void aReadSeesWhatAnyConnectionWroteOnEitherPort() throws SQLException {
        String sum = "SELECT SUM(n) FROM notes WHERE id + 7 = 0";
        Http http = new Http(Proxied.SIDECAR.port(Key.HTTP_PORT)).as("app", PASSWORD);
        try (Connection writer = connect(Driver.TEXT);
                Connection reader = connect(Driver.TEXT)) {
            RunSql.execute(writer, "INSERT INTO notes (id, n) VALUES (-7, 0)");
            for (int i = 1; i <= 12; i++) {
                RunSql.execute(
                        writer, "BEGIN", "UPDATE notes SET n = n + 1 WHERE id = -7", i % 2 == 0 ? "COMMIT" : "BEGIN");
                switch (i % 4) {
                    case 0 ->
                        assertThat(http.post("/v1/query", "{\"sql\": \"" + sum + "\"}")
                                        .body())
                                .contains("[[" + i + "]]");
                    case 1 -> RunSql.execute(reader, "START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
                    case 2 -> RunSql.execute(reader, "START TRANSACTION READ ONLY");
                    default -> {}
                }
                assertThat(RunSql.value(reader, sum)).isEqualTo(String.valueOf(i));
                RunSql.execute(reader, "COMMIT");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Driver.class)
    void forwardedRowsReadAsFromMySql(Driver driver) throws SQLException {
        String sql = "SELECT * FROM fixed, audit WHERE fixed.id > ? ORDER BY 1";
        try (Connection app = connect(driver);
                Connection mysql = driver.connect(Proxied.MYSQL.port(), DATABASE, Proxied.WRITER, PASSWORD)) {
            assertThat(Transcript.detailed(app, sql, 0)).containsExactlyElementsOf(Transcript.detailed(mysql, sql, 0));
        }
    }

    @Test
    void aRollbackUndoesWhatAFailedOrMixedTransactionWrote() throws SQLException {
        try (Connection app = connect(Driver.TEXT)) {
            String count = "SELECT COUNT(*) FROM notes WHERE n = -2";
            app.setAutoCommit(false);
            assertThat(Transcript.of(app, "CALL half_done()").get(0)).contains("-> 1062");
            app.rollback();
            assertThat(RunSql.value(app, count)).isEqualTo("0");

            RunSql.execute(
                    app, "INSERT INTO notes (n) VALUES (-2)", "SELECT /*+ ROUTE_DUCKDB */ id FROM fixed", "DO 0");
            app.rollback();
            assertThat(RunSql.value(app, count)).isEqualTo("0");
        }
    }

    @Test
    void aTransactionMovesToMySqlOnlyIfWhatItReadIsTheSameThere() throws SQLException {
        String read = "SELECT /*+ ROUTE_DUCKDB */ COUNT(*) FROM notes";
        String forwarded = "SELECT id FROM audit";
        try (Connection app = connect(Driver.TEXT)) {
            RunSql.execute(
                    app,
                    "SET sideduck_fresh = ON",
                    "START TRANSACTION READ ONLY",
                    read,
                    forwarded,
                    "COMMIT",
                    "START TRANSACTION READ ONLY");
            String count = RunSql.value(app, read);
            Proxied.MYSQL.executeIn(DATABASE, "INSERT INTO notes (n) VALUES (-8)");
            assertThat(Transcript.of(app, forwarded)).containsExactly(forwarded + " -> 1412 HY000");
            assertThat(RunSql.value(app, "SELECT COUNT(*) FROM notes")).isEqualTo(count);
            RunSql.execute(app, "SET sideduck_mixed = ON");
            assertThat(RunSql.value(app, forwarded)).isEqualTo("5");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TEXT", "PREPARED"})
    void aReadOnlyUserReadsTheCopyInAnyTransactionAndCannotWrite(Driver driver) throws SQLException {
        try (Connection reports =
                driver.connect(Proxied.PORT, DATABASE, "reports", PASSWORD, "allowMultiQueries=true")) {
            RunSql.execute(
                    reports, "SET sideduck_fresh = ON", "SET autocommit = 0", "START TRANSACTION READ WRITE", READ);
            assertThat(route(reports)).isEqualTo("duckdb");
            for (String lift : List.of(
                    "COMMIT",
                    "SET SESSION TRANSACTION READ WRITE",
                    "SET TRANSACTION READ WRITE",
                    "START TRANSACTION READ WRITE",
                    "BEGIN",
                    "SET autocommit = 1")) {
                for (String write : List.of(
                        "INSERT INTO notes (n) VALUES (-9)",
                        "SELECT bump()",
                        "SET @a = bump()",
                        "DO 0; DO bump()",
                        "CALL twice()",
                        "SET GLOBAL sql_mode = ''",
                        "SELECT id FROM fixed FOR UPDATE")) {
                    Transcript.of(reports, "COMMIT", "SELECT id FROM audit", lift);
                    assertThatThrownBy(() -> reports.prepareStatement(write).execute(), "%s after %s", write, lift)
                            .message()
                            .containsPattern("(?i)read.only");
                }
            }
            assertThat(RunSql.value(reports, "SELECT id FROM audit")).isEqualTo("5");
            assertThat(RunSql.value(reports, "SELECT COUNT(*) FROM notes WHERE n = -9"))
                    .isEqualTo("0");
        }
    }

    @Test
    void theStatusTellsWhenMostReadsAreForwarded() throws SQLException {
        Http http = new Http(Proxied.SIDECAR.port(Key.HTTP_PORT));
        try (Connection notebook = Driver.TEXT.connect(Proxied.PORT, DATABASE, "notebook", PASSWORD)) {
            notebook.setAutoCommit(false);
            Collections.nCopies(12, READ).forEach(sql -> RunSql.execute(notebook, sql));
            assertThat(http.as("notebook", PASSWORD).get("/v1/status").body())
                    .contains("100% of the recent reads of user 'notebook'", "(transaction)", "read_only: true");
            assertThat(http.as("limited", PASSWORD).get("/v1/status").body()).doesNotContain("notebook");
            RunSql.execute(notebook, "SET autocommit = 1", "SET sideduck_fresh = ON");
            Collections.nCopies(12, READ).forEach(sql -> RunSql.execute(notebook, sql));
            assertThat(http.as("notebook", PASSWORD).get("/v1/status").body()).contains("\"notices\":[]");
        }
    }

    @Test
    void aLostClientsQueryStopsOnMySql() throws SQLException {
        String sleeping = "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE 'SELECT SLEEP(601)%'";
        try (Connection app = connect(Driver.TEXT);
                Connection mysql = Proxied.MYSQL.connect(DATABASE)) {
            CompletableFuture<Void> query =
                    CompletableFuture.runAsync(() -> RunSql.execute(app, "SELECT SLEEP(601) FROM audit"));
            Await.until("the query", () -> RunSql.value(mysql, sleeping).equals("1"));
            app.abort(Runnable::run);
            Await.until(
                    "its end",
                    () -> query.isDone() && RunSql.value(mysql, sleeping).equals("0"));
        }
    }

    @Test
    void refusesAStatementThatNeedsBothSides() throws SQLException {
        try (Connection app = connect(Driver.TEXT)) {
            RunSql.execute(app, "SELECT id INTO @n FROM audit", "SET sideduck_fresh = ON, sideduck_max_lag = 60");

            assertThat(Transcript.of(
                            app,
                            "SET sideduck_fresh = OFF, time_zone = '+01:00'",
                            "SELECT /*+ ROUTE_DUCKDB */ @n FROM fixed"))
                    .allMatch(line -> line.contains("-> 1235"));
        }
    }

    @Test
    void aLargeBatchGoesAsItIs() throws SQLException {
        try (Connection app = connect(Driver.TEXT, "rewriteBatchedStatements=true");
                PreparedStatement insert = app.prepareStatement("INSERT INTO notes (n) VALUES (?)")) {
            for (int i = 0; i < 5000; i++) {
                insert.setInt(1, -3);
                insert.addBatch();
            }
            insert.executeBatch();

            assertThat(RunSql.value(app, "SELECT COUNT(*) FROM notes WHERE n = -3"))
                    .isEqualTo("5000");
        }
    }

    @Test
    void aHintForcesMySqlAndItsPlan() throws SQLException {
        try (Connection app = connect(Driver.TEXT)) {
            String hinted = "SELECT /*+ ROUTE_MYSQL */ COUNT(*) FROM fixed";
            assertThat(RunSql.value(app, hinted)).isEqualTo("3");
            assertThat(route(app)).isEqualTo("mysql: hint");
            assertThat(RunSql.rows(app, "EXPLAIN " + hinted).toString())
                    .contains("fixed")
                    .doesNotContain("Route:");
        }
    }

    @Test
    void onePreparedQueryTakesEitherRoute() throws SQLException {
        try (Connection app = connect(Driver.CURSOR);
                PreparedStatement select = app.prepareStatement("SELECT id FROM fixed WHERE id >= ? ORDER BY id")) {
            select.setInt(1, 1);
            for (boolean autocommit : List.of(true, false, true, false)) {
                app.setAutoCommit(autocommit);
                Await.until("the route", () -> {
                    assertThat(Transcript.rows(select.executeQuery())).containsExactly("[id=1]", "[id=2]", "[id=3]");
                    return route(app).equals(autocommit ? "duckdb" : "mysql: transaction");
                });
            }
        }
    }

    @Test
    void aStoredProgramAndABatchGoWhole() throws SQLException {
        try (Connection app = connect(Driver.TEXT, "allowMultiQueries=true");
                Statement statement = app.createStatement()) {
            statement.execute("CREATE PROCEDURE made() BEGIN SET @a = 1; SET @b = 2; END");
            statement.execute("CALL made(); DROP PROCEDURE made");

            assertThat(RunSql.value(app, "SELECT @a + @b")).isEqualTo("3");
        }
    }

    @Test
    void aQueryTimeoutReachesMySql() throws SQLException {
        try (Connection app = connect(Driver.TEXT);
                Statement statement = app.createStatement()) {
            statement.setQueryTimeout(1);

            assertThatThrownBy(() -> statement.execute("SELECT SLEEP(600) FROM audit"))
                    .isInstanceOf(SQLTimeoutException.class);
            assertThat(RunSql.value(app, "SELECT id FROM audit")).isEqualTo("5");
        }
    }

    @Test
    void aLostConnectionIsNotReplacedAndReadsOutliveMySql() throws SQLException {
        try (Connection writer = connect(Driver.TEXT);
                Connection reader = connect(Driver.TEXT)) {
            RunSql.execute(writer, "BEGIN", "INSERT INTO notes (n) VALUES (-1)");
            Proxied.WRITE_PATH.refuse();
            Proxied.WRITE_PATH.cut();

            assertThat(Transcript.of(reader, "DELETE FROM audit", READ))
                    .containsExactly("DELETE FROM audit -> 1429 HY000", READ + " -> [[COUNT(*)=3]]");
            assertThat(routeOfLookup(reader)).isEqualTo("duckdb");
            Proxied.WRITE_PATH.heal();
            Await.until("a lookup on MySQL", () -> routeOfLookup(reader).equals("mysql: lookup"));
            assertThatThrownBy(() -> writer.createStatement().execute("INSERT INTO notes (n) VALUES (-1)"))
                    .hasMessageContaining("not repeated");
            assertThat(writer.isValid(60)).isFalse();
            assertThat(RunSql.value(reader, "SELECT /*+ ROUTE_MYSQL */ COUNT(*) FROM notes WHERE n = -1"))
                    .isEqualTo("0");
        } finally {
            Proxied.WRITE_PATH.heal();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TEXT", "PREPARED"})
    void aLimitedUserGetsNoMoreOnMySql(Driver driver) throws SQLException {
        try (Connection limited =
                driver.connect(Proxied.PORT, DATABASE, "limited", PASSWORD, "allowMultiQueries=true")) {
            limited.setAutoCommit(false);
            assertThat(limited.prepareStatement("INSERT INTO notes (n) VALUES (77)")
                            .executeUpdate())
                    .isEqualTo(1);
            assertThat(RunSql.value(limited, "SELECT n FROM notes WHERE id = LAST_INSERT_ID()"))
                    .isEqualTo("77");
            assertThat(RunSql.column(limited, "SHOW TABLES")).contains("notes").doesNotContain("accounts");

            for (String sql : List.of(
                    "SELECT hash FROM accounts",
                    "SELECT `HASH` FROM notes_private",
                    "SELECT * FROM notes_private",
                    "INSERT INTO notes (n, body) SELECT p.* FROM notes_private p",
                    "DELETE FROM notes_private WHERE hash LIKE 'h%'",
                    "UPDATE notes, `" + DATABASE + "`.`accounts` SET body = hash",
                    "INSERT INTO notes (body) SELECT hash FROM notes_view",
                    "SELECT peek()",
                    "SET @a = (SELECT hash FROM accounts)",
                    "SELECT table_name FROM INFORMATION_SCHEMA.tables",
                    "SELECT 1 /*!99999 FROM accounts */ FROM notes",
                    "SELECT n FROM notes; DELETE FROM audit",
                    "SELECT n FROM notes INTO OUTFILE 'notes.txt'",
                    "SET GLOBAL sql_mode = ''",
                    "PREPARE s FROM 'SELECT hash FROM accounts'",
                    "CALL twice()",
                    "DROP TABLE notes")) {
                assertThatThrownBy(
                                () -> {
                                    PreparedStatement statement = limited.prepareStatement(sql);
                                    statement.execute();
                                    statement.getMoreResults();
                                },
                                sql)
                        .as(sql)
                        .hasMessageContaining("denied to user 'limited'");
            }
            assertThat(RunSql.value(limited, "SELECT COUNT(*) * MAX(id) FROM notes_private"))
                    .isEqualTo("1");
            limited.rollback();
        }
    }
}
