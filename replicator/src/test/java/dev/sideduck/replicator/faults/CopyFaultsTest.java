package dev.sideduck.replicator.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.random.Background;
import dev.sideduck.testkit.random.Transfers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Copies that meet writers, locks, cuts and a damaged file. */
class CopyFaultsTest {
    private final MySqlServer mysql = MySqlServer.shared();
    private final Admin admin = new Admin(mysql);
    private final String database = mysql.createDatabase("copying");
    private final Sidecar sidecar = new Sidecar(mysql, database);

    @AfterEach
    void stop() {
        sidecar.close();
        mysql.execute("DROP DATABASE " + database);
    }

    @Test
    void aReaderNeverSeesPartOfATransferDuringOrAfterTheCopy() throws SQLException {
        try (Transfers transfers = new Transfers(mysql, database, 1)) {
            admin.fill(database, "ledger", "0", 3);
            try (Background paying = new Background(transfers::step)) {
                sidecar.start();
                Await.until(
                        "the first copy", () -> sidecar.replicator().status().ready());
                long until = paying.steps() + 300;
                while (paying.steps() < until) {
                    assertThat(sidecar.query(transfers.totalQuery()))
                            .containsExactly(List.of(Long.toString(Transfers.TOTAL)));
                }
            }
        }
        sidecar.assertEqual();
    }

    @Test
    void copiesAKeylessTableThatIsNeverLeftAlone() throws SQLException {
        mysql.executeIn(database, "CREATE TABLE log (n INT)");
        try (Connection one = mysql.connect(database);
                Connection other = mysql.connect(database);
                Background first = new Background(() -> RunSql.execute(one, "INSERT INTO log VALUES (1)"));
                Background second = new Background(() -> RunSql.execute(other, "INSERT INTO log VALUES (2)"))) {
            Await.until("some writes", () -> Math.min(first.steps(), second.steps()) > 10);
            sidecar.start().awaitFresh();
        }
        sidecar.assertEqual();
    }

    @Test
    void copiesBinaryKeysInBulkWhileTheyChange() throws SQLException {
        mysql.executeIn(database, "CREATE TABLE badges (id BINARY(6) PRIMARY KEY, n INT)");
        admin.fill(database, "badges", "UNHEX(LPAD(HEX(n * 256), 8, '0')), n", 5);
        try (Connection writer = mysql.connect(database);
                Background moving = new Background(() -> RunSql.execute(
                        writer,
                        "UPDATE IGNORE badges SET id = UNHEX(LEFT(SHA2(n, 256), 10)), n = n + 1 ORDER BY id LIMIT 3",
                        "DELETE FROM badges ORDER BY id DESC LIMIT 1"))) {
            sidecar.bufferBytes(4 << 20).start().awaitFresh();
            Await.until("some writes", () -> moving.steps() > 10);
        }
        sidecar.assertEqual();
    }

    /** A global read lock would wait for the open transaction's table, and make the writer wait in turn. */
    @Test
    void neitherWaitsForNorBlocksTheSourcesClients() throws SQLException {
        mysql.executeIn(database, "CREATE TABLE keyed (id INT PRIMARY KEY)", "CREATE TABLE keyless (n INT)");
        try (Connection client = mysql.connect(database)) {
            RunSql.execute(client, "HANDLER keyed OPEN", "BEGIN", "INSERT INTO keyless VALUES (1)");
            sidecar.start().awaitFresh();
            mysql.executeIn(database, "SET lock_wait_timeout = 1", "INSERT INTO keyed VALUES (1)");
            RunSql.execute(client, "COMMIT");
        }
        sidecar.assertEqual();
    }

    @Test
    void copiesThatAreCutOrAbandonedLeaveNothingBehind() {
        String tables = "SELECT schema_name, table_name FROM duckdb_tables() ORDER BY ALL";
        mysql.executeIn(database, "CREATE TABLE kept (id INT PRIMARY KEY, pad CHAR(40))");
        admin.fill(database, "kept", "n, LEFT(SHA2(n, 256), 32)", 5);
        try (FaultProxy proxy = new FaultProxy(mysql.port())) {
            proxy.cutAfter(2_000_000);
            sidecar.through(proxy.port()).bufferBytes(4 << 20).start().assertEqual();
            List<List<String>> before = sidecar.query(tables);
            assertThat(before).filteredOn(row -> row.get(1).contains("kept")).hasSize(1);

            sidecar.stop();
            mysql.executeIn(database, "CREATE TABLE doomed LIKE kept");
            mysql.executeIn(database, "SET sql_log_bin = 0", "INSERT INTO doomed SELECT * FROM kept");
            mysql.executeIn(database, "ALTER TABLE doomed CONVERT TO CHARACTER SET latin1");
            sidecar.listener(new ReplicationListener() {
                        @Override
                        public void rowsApplied(Operation operation, long rows) {
                            proxy.refuse();
                        }
                    })
                    .start();
            Await.until(
                    "the copy to be cut", () -> sidecar.replicator().status().reconnects() > 0);
            sidecar.stop().listener(ReplicationListener.NONE);
            mysql.executeIn(database, "DROP TABLE doomed");
            proxy.heal();
            sidecar.start().awaitFresh();
            Await.untilPasses(() -> assertThat(sidecar.query(tables)).isEqualTo(before));
        }
    }

    @Test
    void setsADamagedFileAsideAndCopiesAnew() throws IOException {
        mysql.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        sidecar.start().awaitFresh().stop();
        Path file = sidecar.dataDirectory().resolve(DuckSql.DATABASE + ".duckdb");
        byte[] damaged = Files.readAllBytes(file);
        Arrays.fill(damaged, damaged.length / 100, damaged.length, (byte) 0x5A);
        Files.write(file, damaged);
        sidecar.start().assertEqual();
        try (Stream<Path> files = Files.walk(sidecar.dataDirectory())) {
            assertThat(files.filter(found -> !found.equals(file) && found.endsWith(file.getFileName())))
                    .singleElement()
                    .satisfies(aside -> assertThat(aside).hasBinaryContent(damaged));
        }
    }
}
