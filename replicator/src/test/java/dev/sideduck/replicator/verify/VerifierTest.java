package dev.sideduck.replicator.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.verify.Verification.State;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.MySqlServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Runs as a whole: what a repair leaves behind, pacing, the schedule, and what goes wrong. */
class VerifierTest {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), b VARCHAR(9))";

    @Test
    void aRepairShowsInTheVersionAndThePlainColumnsAndLasts() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(TABLE, Verifying.fill("t", "n, 'a', 'b'", 100));
            it.start()
                    .unlogged("UPDATE t SET a = _utf8mb4 X'C3A9', b = 'c' WHERE id = 7", "DELETE FROM t WHERE id > 98");
            long version = it.sidecar.replicator().latest().version(it.name("t"));
            String untouched = "SELECT rowid FROM " + it.database + ".t WHERE id = 8";
            List<List<String>> place = it.sidecar.query(untouched);

            Verification.Progress found = Verifying.finish(it.submit(false));
            assertThat(found.state()).isEqualTo(State.DIFFERENT);
            assertThat(found.results().get(0).differences())
                    .isEqualTo(new Differences(0, 2, 1, List.of("7", "99", "100")));
            assertThat(it.sidecar.replicator().latest().version(it.name("t"))).isEqualTo(version);

            assertThat(Verifying.finish(it.submit(true)).state()).isEqualTo(State.REPAIRED);
            ReplicaView view = it.sidecar.replicator().latest();
            assertThat(view.version(it.name("t"))).isNotEqualTo(version);
            assertThat(Objects.requireNonNull(view.catalog().tables().get(it.name("t")))
                            .textFacts())
                    .extracting(TextFact::column)
                    .containsOnly("b");
            assertThat(it.sidecar.query(untouched)).isEqualTo(place);
            assertThat(it.verifier().totals().rowsRepaired()).isEqualTo(3);
            it.sidecar.assertEqual();
            Await.untilPasses(() -> assertThat(it.sidecar.query(
                            "FROM duckdb_tables() SELECT table_name WHERE table_name LIKE '%sideduck_copy%'"))
                    .isEmpty());

            it.verifier().close();
            it.sidecar.stop().start().assertEqual();
            assertThat(it.sidecar.copiedAgain()).isEmpty();
        }
    }

    @Test
    void readsALargeTableInLanesAndPages() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(TABLE, Verifying.fill("t", "n * 50, n, NULL", 70_000));
            it.start().unlogged("UPDATE t SET b = '' WHERE id % 1000 = 0", "INSERT INTO t (id) VALUES (-1), (9999999)");
            assertThat(it.verify(true)).containsEntry("t", "REPAIRED 2/0/3500");
            assertThat(Verifying.finish(it.submit(false)))
                    .extracting(Verification.Progress::state, Verification.Progress::rowsRead)
                    .containsExactly(State.EQUAL, 70_002L);
        }
    }

    @Test
    void leavesExcludedColumnsAlone() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(
                    "CREATE TABLE t (id INT PRIMARY KEY, secret DATE, v INT)",
                    "CREATE TABLE hidden_key (secret INT PRIMARY KEY, v INT)",
                    "INSERT INTO t VALUES (1, NULL, 1), (2, NULL, 2)",
                    "INSERT INTO hidden_key VALUES (1, 5), (2, 5)");
            it.sidecar.rules(new TableRule(it.database + ".*", TableRule.Mode.BINLOG, List.of("secret")));
            // Decoding this date would fail.
            it.start().unlogged("UPDATE t SET secret = '2020-02-31'", "UPDATE hidden_key SET secret = secret + 9");
            assertThat(it.verify(false).values()).containsExactly("EQUAL", "EQUAL");
            it.unlogged("UPDATE t SET v = 0 WHERE id = 2", "INSERT INTO hidden_key VALUES (3, 5)");
            assertThat(it.verify(true)).isEqualTo(Map.of("t", "REPAIRED 0/0/1", "hidden_key", "REPAIRED 1/0/0"));
            it.sidecar.assertEqual();
        }
    }

    @Test
    void findsATableThatWasCreatedOutsideTheBinlog() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(TABLE);
            it.start().unlogged("CREATE TABLE quiet (id INT PRIMARY KEY)", "INSERT INTO quiet VALUES (1)");

            assertThat(it.verify(false).get("quiet")).startsWith("DIFFERENT");
            assertThat(it.verifier().totals().latest()).anyMatch(result -> result.differingRows() > 0);
            assertThat(it.verify(true).get("quiet")).startsWith("REPAIRED");
            assertThat(it.verify(false)).isEqualTo(Map.of("t", "EQUAL", "quiet", "EQUAL"));
            it.sidecar.assertEqual();
        }
    }

    @Test
    void copiesAgainWhatRowsCannotRepair() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            for (String table : List.of("dated", "dropped", "grown", "widened")) {
                it.logged(
                        "CREATE TABLE " + table + " (id INT PRIMARY KEY, d DATE)",
                        "INSERT INTO " + table + " VALUES (1, NULL)");
            }
            it.start()
                    .unlogged(
                            "UPDATE dated SET d = '2020-02-31'",
                            "DROP TABLE dropped",
                            "ALTER TABLE grown ADD x INT",
                            "ALTER TABLE widened MODIFY id BIGINT");
            String needs = "DIFFERENT: It needs a new copy, as ";
            assertThat(it.verify(false))
                    .isEqualTo(Map.of(
                            "dated", needs + "column d holds an impossible date.",
                            "dropped", needs + "the source no longer has the table.",
                            "grown", needs + "the source's table has other columns.",
                            "widened", needs + "column id has another type in the source."));
            assertThat(it.verify(true).values()).hasSize(4).allMatch(found -> found.startsWith("REPAIRED"));
            it.sidecar.assertEqual();
        }
    }

    @Test
    void fitsInWithModesHistoryAndPauses() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(TABLE, "INSERT INTO t VALUES (1, 'a', 'b')", "CREATE TABLE polled LIKE t");
            it.sidecar.rules(
                    new TableRule(it.database + ".polled", TableRule.Mode.FULL, List.of()),
                    new TableRule(it.database + ".t", TableRule.Mode.BINLOG, List.of(), null, null, null, true));
            it.start().unlogged("INSERT INTO polled SELECT * FROM t", "DELETE FROM t");
            assertThat(it.verify(true))
                    .isEqualTo(Map.of(
                            "t", "REPAIRED 0/1/0",
                            "polled", "SKIPPED: It is not fed by the binlog, so it is behind between its syncs."));
            assertThat(it.sidecar.query("FROM " + it.database + ".t__history"))
                    .singleElement()
                    .satisfies(row -> assertThat(row).contains("gap"));

            it.sidecar.replicator().pause();
            assertThat(it.verify(false)).containsEntry("t", "FAILED: Replication is paused. Resume it first.");
        }
    }

    @Test
    void keepsToItsRateAndCanBeCancelled() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(
                    "CREATE TABLE t (k VARCHAR(9) PRIMARY KEY)",
                    Verifying.fill("t", "CONCAT(IF(n % 2, 'a', 'A'), n)", 100));
            it.start(new VerifySettings(100, null, false, Await.PATIENCE));
            Verification.Progress paced = Verifying.finish(it.submit(false));
            assertThat(paced.state()).isEqualTo(State.EQUAL);
            assertThat(paced.rowsRead()).isEqualTo(100);
            assertThat(Duration.between(paced.started(), paced.finished())).isGreaterThan(Duration.ofMillis(950));

            it.logged(Verifying.fill("t", "n", 10_000));
            Verification running = it.submit(false);
            Verification waiting = it.submit(false);
            Await.until("the first rows", () -> running.progress().rowsRead() > 0);
            it.verifier().cancel();
            assertThat(Verifying.finish(running).state()).isEqualTo(State.CANCELLED);
            assertThat(Verifying.finish(waiting).state()).isEqualTo(State.CANCELLED);
        }
    }

    @Test
    void repairsOnASchedule() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(TABLE, "INSERT INTO t VALUES (1, 'a', 'b')");
            it.start(new VerifySettings(0, Duration.ofMillis(300), true, Await.PATIENCE));
            Await.until("a first run", () -> it.verifier().totals().runs().containsKey(State.EQUAL));
            it.unlogged("DELETE FROM t");
            Await.until("a repair", () -> it.verifier().totals().runs().containsKey(State.REPAIRED));
            it.sidecar.assertEqual();
        }
    }

    @Test
    void outlastsACutAndGivesUpOnAnOutage() {
        MySqlServer server = MySqlServer.shared();
        try (FaultProxy proxy = new FaultProxy(server.port());
                Verifying it = new Verifying(server)) {
            it.logged(TABLE, Verifying.fill("t", "n, 'a', 'b'", 200));
            it.sidecar.through(proxy.port());
            it.start(new VerifySettings(200, null, false, Await.PATIENCE)).unlogged("DELETE FROM t WHERE id = 1");
            Verification run = it.submit(true);
            Await.until("the first rows", () -> run.progress().rowsRead() > 0);
            proxy.cut();
            assertThat(Verifying.finish(run).state()).isEqualTo(State.REPAIRED);
            it.sidecar.assertEqual();

            proxy.refuse();
            proxy.cut();
            try (Verifier hasty =
                    it.sidecar.replicator().startVerifier(new VerifySettings(0, null, false, Duration.ofMillis(300)))) {
                Verification.Progress failed =
                        Verifying.finish(hasty.submit(new Verification.Request(List.of(it.name("t")), false, true))
                                .orElseThrow());
                assertThat(failed.state()).isEqualTo(State.INCOMPLETE);
                assertThat(failed.results().get(0).outcome()).isEqualTo(TableResult.Outcome.FAILED);
            }
        }
    }
}
