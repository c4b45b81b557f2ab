package dev.sideduck.replicator.compact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.random.Background;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class RewriterTest {
    @Test
    void restoresKeyOrderBesideAnOlderReader() throws SQLException {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("rewritten");
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 0), (2, 0)");
        String ids = "SELECT id FROM " + database + ".t";
        try (Sidecar sidecar = new Sidecar(server, database).start().awaitFresh();
                ReplicaReader older = sidecar.replicator().openReader()) {
            server.executeIn(database, "UPDATE t SET n = 1 WHERE id = 1");
            sidecar.awaitFresh();
            older.begin();

            assertThat(sidecar.rewriteAll()).isEqualTo(1);
            assertThat(sidecar.query(ids)).containsExactly(List.of("1"), List.of("2"));
            assertThat(RunSql.column(older.connection(), ids)).containsExactly("2", "1");
            assertThat(sidecar.query("FROM duckdb_tables() WHERE table_name LIKE '_sideduck_copy%'"))
                    .isEmpty();
            sidecar.assertEqual();
        }
    }

    @Test
    void missesNoChangeOrCascadeThatComesMeanwhile() throws SQLException {
        try (MySqlServer server = Flavor.selected() == Flavor.MYSQL_9
                ? MySqlServer.start("--innodb-native-foreign-keys=ON")
                : MySqlServer.start()) {
            String database = server.createDatabase("rewritten");
            String cascade = " ON DELETE CASCADE ON UPDATE CASCADE";
            server.executeIn(
                    database,
                    "CREATE TABLE parent (id INT PRIMARY KEY)",
                    "CREATE TABLE keyed (id INT PRIMARY KEY, parent INT, boss INT, n INT, FOREIGN KEY (parent) REFERENCES parent (id)"
                            + cascade + ", FOREIGN KEY (boss) REFERENCES keyed (id) ON DELETE CASCADE)",
                    "CREATE TABLE keyless (parent INT, n INT, FOREIGN KEY (parent) REFERENCES parent (id)" + cascade
                            + ")");
            Random random = new Random(1);
            AtomicInteger rewritten = new AtomicInteger();
            try (Sidecar sidecar = new Sidecar(server, database).start().awaitFresh();
                    Connection source = server.connect(database)) {
                try (Background writing = new Background(() -> {
                    RunSql.execute(source, write(random));
                    LockSupport.parkNanos(5_000_000);
                })) {
                    Await.until(
                            "many rewrites",
                            () -> rewritten.addAndGet(sidecar.rewriteAll()) >= 30 && writing.steps() >= 500);
                }
                sidecar.assertEqual();
                assertThat(sidecar.copiedAgain()).isEmpty();
            }
        }
    }

    private static String write(Random random) {
        int parent = random.nextInt(20);
        int id = random.nextInt(200);
        return switch (random.nextInt(12)) {
            case 0 -> "DELETE FROM parent WHERE id = " + parent;
            case 1 -> "UPDATE IGNORE parent SET id = " + random.nextInt(20) + " WHERE id = " + parent;
            case 2, 3 -> "INSERT IGNORE INTO parent VALUES (" + parent + ")";
            case 4, 5 -> "INSERT IGNORE INTO keyed VALUES (" + id + ", " + parent + ", NULL, 0)";
            case 6, 7 ->
                "INSERT IGNORE INTO keyed SELECT " + id + ", " + parent + ", MAX(id), 0 FROM keyed WHERE id < " + id;
            case 8, 9 -> "INSERT IGNORE INTO keyless VALUES (" + parent + ", 0)";
            case 10 -> "UPDATE keyless SET n = n + 1 WHERE parent = " + parent;
            default -> "UPDATE keyed SET n = n + 1 WHERE id % 7 = " + id % 7;
        };
    }
}
