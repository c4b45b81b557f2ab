package dev.sideduck.replicator.modes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.TableRule.Mode;
import dev.sideduck.replicator.service.Replicator;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PolledModesTest {
    private static final Duration OFTEN = Duration.ofMillis(200);
    private static final Duration RARELY = Duration.ofDays(1);

    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("polled");
    private final Sidecar sidecar = new Sidecar(server, database);

    @AfterEach
    void close() {
        sidecar.close();
    }

    private TableRule cursor(String table, Duration every, Duration fullEvery) {
        return new TableRule(database + "." + table, Mode.CURSOR, List.of(), "changed", every, fullEvery, false);
    }

    private void createEvents() {
        server.executeIn(
                database,
                "CREATE TABLE events (id VARCHAR(10) PRIMARY KEY, v INT, changed DATETIME NULL)",
                "INSERT INTO events VALUES ('a', 1, '2024-01-01'), ('b', 1, '2024-06-01'), ('n', 1, NULL), ('future', 1, '2999-01-01')");
    }

    @Test
    void aCursorLosesNoTieNoNullAndNoLateCommit() throws Exception {
        createEvents();
        sidecar.rules(cursor("events", RARELY, RARELY)).start().assertEqual();
        try (Connection late = server.connect(database)) {
            RunSql.execute(late, "BEGIN", "INSERT INTO events VALUES ('late', 1, '2024-06-02')");
            server.executeIn(
                    database,
                    "INSERT INTO events VALUES ('tie', 1, '2024-06-01'), ('é', 1, '2024-07-01')",
                    "UPDATE events SET id = 'A', v = 2, changed = '2024-07-01' WHERE id = 'a'",
                    "UPDATE events SET v = 2 WHERE id = 'n'");
            sidecar.assertEqual();
            sidecar.stop().start().assertEqual();
            RunSql.execute(late, "COMMIT");
        }
        sidecar.assertEqual();
        assertThat(sidecar.table("events"))
                .extracting(ReplicaStatus.Table::mode, ReplicaStatus.Table::copies)
                .containsExactly(Mode.CURSOR, 1);
    }

    @Test
    @Tag("soak")
    void aTransactionThatOutlastsTheSettlingTimeIsNotLost() throws Exception {
        createEvents();
        sidecar.rules(cursor("events", OFTEN, RARELY)).start().assertEqual();
        try (Connection late = server.connect(database)) {
            RunSql.execute(late, "BEGIN", "INSERT INTO events VALUES ('late', 1, '2024-06-02')");
            server.executeIn(database, "INSERT INTO events VALUES ('later', 1, '2024-07-01')");
            Thread.sleep(Duration.ofSeconds(65).toMillis());
            RunSql.execute(late, "COMMIT");
        }
        sidecar.assertEqual();
    }

    @Test
    void fullCopiesPickUpDeletesAndNewColumns() {
        createEvents();
        sidecar.rules(cursor("events", OFTEN, Duration.ofSeconds(1))).start().assertEqual();
        server.executeIn(database, "DELETE FROM events WHERE id = 'a'");
        Await.until("the delete shows", () -> sidecar.table("events").rows() == 3);
        server.executeIn(database, "ALTER TABLE events ADD born DATE DEFAULT '2020-02-02'");
        sidecar.assertEqual();
        assertThat(sidecar.replicator().drifts())
                .extracting(drift -> drift.column())
                .containsExactly("born");
    }

    @Test
    void modesMixAndATableWithoutAKeyFallsBackToFull() {
        server.executeIn(
                database,
                "CREATE TABLE streamed (id INT PRIMARY KEY)",
                "CREATE TABLE keyless (changed INT)",
                "CREATE TABLE countries (id INT PRIMARY KEY, since DATE)",
                "CREATE TABLE ignored (id INT)");
        sidecar.rules(
                        cursor("keyless", RARELY, RARELY),
                        new TableRule(database + ".countries", Mode.FULL, List.of(), null, OFTEN, null, false),
                        new TableRule(database + ".ign*", Mode.OFF, List.of()),
                        new TableRule(database + ".*", Mode.BINLOG, List.of()))
                .start()
                .awaitFresh();
        server.executeIn(
                database,
                "SET sql_mode = ''",
                "INSERT INTO streamed VALUES (1)",
                "INSERT INTO keyless VALUES (1), (1)",
                "INSERT INTO countries VALUES (1, '2020-00-01')");
        Await.until(
                "the schedule brings the row", () -> sidecar.table("countries").rows() == 1);
        sidecar.assertEqual();

        assertThat(sidecar.replicator().status().tables())
                .extracting(ReplicaStatus.Table::mode)
                .containsExactly(Mode.FULL, Mode.FULL, Mode.BINLOG);
        assertThat(sidecar.table("keyless").problem()).contains("no key");
    }

    @Test
    void selectIsTheOnlyGrantNeeded() throws Exception {
        createEvents();
        server.execute(
                "CREATE USER " + database + " IDENTIFIED BY 'p'", "GRANT SELECT ON " + database + ".* TO " + database);
        SourceConfig source = new SourceConfig(
                MySqlServer.HOST, server.port(), database, () -> "p", database, SourceConfig.TlsMode.PREFERRED, null);
        ReplicatorConfig config = new ReplicatorConfig(
                source, sidecar.dataDirectory(), List.of(cursor("*", RARELY, RARELY)), 256L << 20, 16L << 20);
        try (Replicator replicator = Replicator.start(config, ReplicationListener.NONE)) {
            replicator.awaitFresh(System.nanoTime(), table -> true, Await.PATIENCE);
            assertThat(replicator.status().state()).isEqualTo(ReplicaStatus.State.STREAMING);
            assertThat(replicator.status().tables())
                    .extracting(ReplicaStatus.Table::rows)
                    .containsExactly(4L);
        }
        server.executeIn(database, "DELETE FROM events WHERE id = 'a'");
        sidecar.start().assertEqual();
        assertThat(sidecar.table("events").mode()).isEqualTo(Mode.BINLOG);
    }
}
