package dev.sideduck.replicator.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CopyUnderWritesTest {
    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("copy");

    private void createNumbers(int digits) {
        StringBuilder number = new StringBuilder("0");
        StringBuilder from = new StringBuilder("(SELECT 1) one");
        for (int i = 0; i < digits; i++) {
            number.insert(0, '(').append(") * 10 + d").append(i).append(".d");
            from.append(", digits d").append(i);
        }
        server.executeIn(
                database,
                "CREATE TABLE digits (d INT PRIMARY KEY)",
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "CREATE VIEW numbers AS SELECT " + number + " AS n FROM " + from);
    }

    @Test
    void keyedTablesConvergeWhileKeysMoveBetweenLanes() {
        createNumbers(5);
        server.executeIn(
                database,
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, s VARCHAR(20))",
                "INSERT INTO t SELECT n * 10, n, 'x' FROM numbers");
        try (Sidecar sidecar = new Sidecar(server, database)) {
            try (Writers unused = new Writers(server, database, 2, random -> {
                int id = random.nextInt(100_000) * 10;
                return switch (random.nextInt(4)) {
                    case 0 -> "INSERT IGNORE INTO t VALUES (" + (id + 1) + ", 0, 'é')";
                    case 1 -> "UPDATE t SET v = v + 1 WHERE id BETWEEN " + id + " AND " + (id + 200);
                    case 2 -> "UPDATE IGNORE t SET id = " + random.nextInt(1_000_000) + " WHERE id = " + id;
                    default -> "DELETE FROM t WHERE id = " + id;
                };
            })) {
                sidecar.start().awaitFresh();
            }
            sidecar.assertEqual();
            assertThat(sidecar.copiedAgain()).isEmpty();
        }
    }

    @Test
    void aKeylessTableIsCopiedExactlyUnderWritersThatNeverPause() {
        createNumbers(3);
        server.executeIn(
                database, "CREATE TABLE t (v INT, s VARCHAR(20))", "INSERT INTO t SELECT n % 50, 'x' FROM numbers");
        try (Sidecar sidecar = new Sidecar(server, database)) {
            try (Writers unused = new Writers(
                    server,
                    database,
                    Integer.getInteger("w", 4),
                    random -> random.nextInt(4) > 0
                            ? "INSERT INTO t VALUES (" + random.nextInt(50) + ", 'x')"
                            : "DELETE FROM t WHERE v = " + random.nextInt(50) + " LIMIT 1")) {
                sidecar.start().awaitFresh();
            }
            sidecar.assertEqual();
            assertThat(sidecar.copiedAgain()).isEmpty();
        }
    }

    @Test
    void aTableThatAppearsLaterLeavesTheSidecarReady() throws SQLException {
        server.executeIn(database, "CREATE TABLE first (id INT PRIMARY KEY)");
        try (Sidecar sidecar = new Sidecar(server, database).start().awaitFresh();
                Connection connection = server.connect(database);
                Statement source = connection.createStatement()) {
            // Unlogged, so that it needs a copy; locked, so that the copy waits.
            source.execute("SET sql_log_bin = 0");
            source.execute("CREATE TABLE later (id INT PRIMARY KEY)");
            source.execute("SET sql_log_bin = 1");
            source.execute("LOCK TABLES later WRITE");
            source.execute("INSERT INTO later VALUES (1)");
            Await.until(
                    "the table is noticed",
                    () -> !sidecar.replicator()
                            .latest()
                            .catalog()
                            .awaitingCopy()
                            .isEmpty());

            assertThat(sidecar.replicator().isReady()).isTrue();
            source.execute("UNLOCK TABLES");
            sidecar.assertEqual();
        }
    }

    @Test
    void aLongCopyResumesWhereItStopped() {
        createNumbers(5);
        server.executeIn(
                database,
                "CREATE TABLE t (a VARCHAR(3), b INT, PRIMARY KEY (a, b))",
                "INSERT INTO t SELECT ELT(d + 1, 'a', 'B', 'c', 'D', 'é', 'F'), n FROM digits, numbers WHERE d < 6 ORDER BY d, n");
        server.executeIn(database, "DROP TABLE digits");
        AtomicLong copied = new AtomicLong();
        try (FaultProxy proxy = new FaultProxy(server.port());
                Sidecar sidecar = new Sidecar(server, database).through(proxy.port())) {
            sidecar.listener(new ReplicationListener() {
                @Override
                public void rowsApplied(Operation operation, long rows) {
                    if (operation == Operation.COPY && rows > 0 && copied.getAndAdd(rows) == 0) {
                        proxy.refuse();
                        proxy.cut();
                    }
                }
            });
            sidecar.start();
            Await.until(
                    "the copy is cut off",
                    () -> copied.get() > 0 && !sidecar.replicator().status().connected());
            assertThat(sidecar.replicator().status().ready()).isFalse();
            sidecar.stop();
            server.executeIn(database, "DELETE FROM t WHERE b = 5", "INSERT INTO t VALUES ('a', -1), ('z', 1)");
            proxy.heal();
            sidecar.start().awaitFresh();

            assertThat(copied.get()).as("rows read from the source").isBetween(599_990L, 600_001L);
            assertThat(sidecar.query("SELECT count(*), count(DISTINCT (a, b)), count(*) FILTER (b = 5) FROM \""
                            + database + "\".t"))
                    .containsExactly(java.util.List.of("599996", "599996", "0"));
        }
    }
}
