package dev.sideduck.replicator.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.testkit.FreePorts;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Seeded writes to so many tables that their changes wait in the log, with the source as the oracle. */
class ChangeLogTest {
    private static final int TABLES = 12;
    private static final List<String> KEYS = List.of("PRIMARY KEY (id)", "KEY (id)", "PRIMARY KEY (code, id)");
    private static final List<String> CHARSETS = List.of("utf8mb4", "latin1", "sjis", "utf16");
    private static final List<String> TEXTS = List.of("'plain'", "'UPPER'", "NULL", "''", "'§ ±'", "'°×'");

    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("log");
    private final Sidecar sidecar =
            new Sidecar(server, database).rules(new TableRule("*", TableRule.Mode.BINLOG, List.of("secret")));
    private int ids;

    @BeforeEach
    void createTables() {
        server.executeIn(
                database,
                IntStream.range(0, TABLES)
                        .mapToObj(i ->
                                "CREATE TABLE t%d (id INT NOT NULL, code VARCHAR(9) NOT NULL DEFAULT 'k', n INT DEFAULT 7, note VARCHAR(20) CHARSET %s DEFAULT 'Usual', doc JSON, day DATE, %s %s)"
                                        .formatted(
                                                i,
                                                CHARSETS.get(i % CHARSETS.size()),
                                                i % KEYS.size() == 0 ? "secret TEXT," : "",
                                                KEYS.get(i % KEYS.size())))
                        .toArray(String[]::new));
        sidecar.start().awaitFresh();
    }

    @AfterEach
    void close() {
        sidecar.close();
    }

    @Test
    void aReaderSeesPendingChanges() {
        Random random = new Random(Long.getLong("seed", 0));
        int merged = 0;
        for (int round = 0; round < 4; round++) {
            write(random, 100);
            int share = round;
            merged += sidecar.awaitCommitted().assertEqualAsRead(name -> number(name) / 3 == share);
        }

        assertThat(merged).isPositive();
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void anOldSnapshotFindsItsPendingChangesInTheLog() throws SQLException {
        Random random = new Random(6);
        write(random, 120);
        TableName name = new TableName(database, "t1");
        String sums = "SELECT count(*), sum(n), sum(id) FROM ";
        try (Connection source = server.connect(database);
                ReplicaReader reader = sidecar.awaitCommitted().replicator().openReader()) {
            List<List<String>> then = RunSql.rows(source, sums + "t1");
            ReplicaView view = reader.begin(table -> false);
            write(random, 120);
            sidecar.awaitFresh();
            System.gc();

            Catalog merged =
                    reader.withPending(view.catalog(), view.catalog().tables().keySet());
            assertThat(RunSql.rows(
                            reader.connection(),
                            sums + merged.tables().get(name).sqlName()))
                    .isEqualTo(then);
            assertThat(RunSql.column(
                            reader.connection(),
                            "SELECT table_name FROM information_schema.tables WHERE table_catalog = 'temp'"))
                    .isNotEmpty()
                    .allMatch(table -> table.startsWith("pending "));
        }
    }

    @Test
    void statementsMeetThePendingChangesBeforeThem() {
        Random random = new Random(2);
        for (String statement : List.of(
                "ALTER TABLE t0 ADD extra INT DEFAULT 3 FIRST",
                "TRUNCATE t1",
                "RENAME TABLE t2 TO spare, t5 TO t2, spare TO t5",
                "ALTER TABLE t3 MODIFY n DECIMAL(20, 3)",
                "ALTER TABLE t4 MODIFY n VARCHAR(30)")) {
            write(random, 50, statement);
        }
        write(random, 100, "DROP TABLE t7");

        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).extracting(TableName::table).isSubsetOf("t3", "t4");
    }

    @Test
    void theLogOutlastsAKillWhileTheSourceIsDown() throws IOException {
        write(new Random(3), 120);
        server.executeIn(database, "INSERT INTO t0 (id, secret) VALUES (-1, 'hunter2')");
        try (Sidecar restarted = new Sidecar(server, database)
                .rules(sidecar.config().rules().get(0))
                .through(FreePorts.free())) {
            sidecar.awaitCommitted().copyFilesTo(restarted);
            assertThat(Files.readString(
                            restarted.dataDirectory().resolve("sideduck_replica.duckdb.wal"),
                            StandardCharsets.ISO_8859_1))
                    .doesNotContain("hunter2");

            restarted.start().assertEqualAsRead(name -> true);
            assertThat(restarted.query("SELECT count(*) FROM _sideduck.change_log"))
                    .containsExactly(List.of("1"));
            assertThat(restarted.assertEqualAsRead(name -> true)).isZero();
        }
    }

    @Test
    void aCleanStopLeavesWholeTables() throws SQLException {
        write(new Random(4), 120);
        sidecar.awaitCommitted().stop();

        try (Connection source = server.connect(database);
                Connection file = DriverManager.getConnection(
                        "jdbc:duckdb:" + sidecar.dataDirectory().resolve("sideduck_replica.duckdb"))) {
            for (int i = 0; i < TABLES; i++) {
                String sql = "SELECT count(*), sum(n), sum(id) FROM " + database + ".t" + i;
                assertThat(RunSql.rows(file, sql)).isEqualTo(RunSql.rows(source, sql));
            }
        }
    }

    @Test
    void aTableWhosePendingChangesDoNotFitIsCopiedAlone() {
        write(
                new Random(5),
                100,
                "SET sql_log_bin = 0",
                "INSERT INTO t0 (id) VALUES (-1)",
                "SET sql_log_bin = 1",
                "UPDATE t0 SET n = 1 WHERE id = -1",
                "SET sql_mode = 'ALLOW_INVALID_DATES'",
                "INSERT INTO t3 (id, day) VALUES (-1, '2021-02-30')");

        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).extracting(TableName::table).containsExactly("t0", "t3");
    }

    private static int number(TableName name) {
        return Integer.parseInt(name.table().substring(1));
    }

    /** One transaction, so that the writer meets all the tables in one commit. */
    private void write(Random random, int count, String... then) {
        List<String> statements = new ArrayList<>(List.of("BEGIN"));
        for (int i = 0; i < count; i++) {
            statements.add(change(random, "t" + random.nextInt(TABLES)));
        }
        statements.add("COMMIT");
        statements.addAll(List.of(then));
        server.executeIn(database, statements.toArray(String[]::new));
    }

    private String change(Random random, String table) {
        String text = TEXTS.get(random.nextInt(TEXTS.size()));
        String some = " WHERE id % 3 = " + random.nextInt(3);
        return switch (random.nextInt(10)) {
            case 0 -> "SET binlog_row_image = " + (random.nextBoolean() ? "MINIMAL" : "FULL");
            case 1 -> "DELETE FROM " + table + some + " LIMIT 1";
            case 2 -> "UPDATE " + table + " SET note = " + text + some;
            case 3 ->
                "UPDATE " + table + " SET n = n + 1, doc = JSON_SET(doc, '$.a', " + random.nextInt(99) + ")" + some;
            case 4 -> "UPDATE " + table + " SET id = " + ++ids + some + " LIMIT 1";
            case 5 -> "INSERT INTO " + table + " (id, code) VALUES (" + ++ids + ", 'k')";
            default ->
                "INSERT INTO %s (id, code, note, doc, day) VALUES (%d, 'ключ', %s, '{\"a\": 1}', '2020-01-01')"
                        .formatted(table, ++ids, text);
        };
    }
}
