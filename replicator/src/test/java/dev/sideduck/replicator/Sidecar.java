package dev.sideduck.replicator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.backup.Seed;
import dev.sideduck.replicator.service.Replicator;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.ScratchDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A replicator in the test's own process, with a scratch data directory that outlives its restarts. */
public final class Sidecar implements AutoCloseable {
    private final MySqlServer server;
    private final String database;
    private final ScratchDirectory directory = new ScratchDirectory("sidecar");
    private int port;
    private List<TableRule> rules = List.of();
    private long bufferBytes = 64L << 20;
    private long duckDbBytes = 512L << 20;
    private ReplicationListener listener = ReplicationListener.NONE;
    private Seed seed;
    private Replicator replicator;

    /** A null database means all. */
    public Sidecar(MySqlServer server, String database) {
        this.server = server;
        this.database = database;
        this.port = server.port();
    }

    /** Reaches the source through another port, such as a fault proxy's. */
    public Sidecar through(int otherPort) {
        port = otherPort;
        return this;
    }

    public Sidecar rules(TableRule... newRules) {
        rules = List.of(newRules);
        return this;
    }

    /** A quarter of it is a batch, and a larger transaction than an eighth comes in parts. */
    public Sidecar bufferBytes(long bytes) {
        bufferBytes = bytes;
        return this;
    }

    public Sidecar duckDbBytes(long bytes) {
        duckDbBytes = bytes;
        return this;
    }

    public Sidecar listener(ReplicationListener newListener) {
        listener = newListener;
        return this;
    }

    public Sidecar seed(Seed newSeed) {
        seed = newSeed;
        return this;
    }

    public ReplicatorConfig config() {
        SourceConfig source = new SourceConfig(
                MySqlServer.HOST,
                port,
                MySqlServer.USER,
                () -> MySqlServer.PASSWORD,
                database,
                SourceConfig.TlsMode.PREFERRED,
                null);
        return new ReplicatorConfig(source, dataDirectory(), rules, duckDbBytes, bufferBytes);
    }

    public Path dataDirectory() {
        return directory.resolve("data");
    }

    /** Starts without waiting. */
    public Sidecar start() {
        replicator = Replicator.start(config(), listener, seed);
        return this;
    }

    public Sidecar stop() {
        if (replicator != null) {
            replicator.close();
            replicator = null;
        }
        return this;
    }

    public Replicator replicator() {
        return replicator;
    }

    /** Waits until every table holds all that the source has committed by now. */
    public Sidecar awaitFresh() {
        try {
            replicator.awaitFresh(System.nanoTime(), table -> true, Await.PATIENCE);
            return this;
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("not fresh: " + replicator.status(), e);
        }
    }

    /** Rewrites each table once, and returns for how many that went through. */
    public int rewriteAll() {
        int done = 0;
        try {
            for (TableName name : replicator.latest().catalog().tables().keySet()) {
                done += replicator.rewrite(name) ? 1 : 0;
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return done;
    }

    /** Runs DuckDB SQL on the copy as it is now. */
    public List<List<String>> query(String sql) {
        try (ReplicaReader reader = replicator.openReader()) {
            reader.begin();
            return RunSql.rows(reader.connection(), sql);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    public ReplicaStatus.Table table(String name) {
        return replicator.status().tables().stream()
                .filter(table -> table.name().table().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The tables that were copied more than once. */
    public List<TableName> copiedAgain() {
        return replicator.status().tables().stream()
                .filter(table -> table.copies() > 1)
                .map(ReplicaStatus.Table::name)
                .toList();
    }

    /** Waits for freshness, then compares the sidecar's database with the source's. */
    public void assertEqual() {
        assertEqual(server, database);
    }

    /** Waits only until all is committed, and leaves changes pending where the writer does. */
    public Sidecar awaitCommitted() {
        try {
            replicator.awaitCommitted(System.nanoTime(), table -> true, Await.PATIENCE);
            return this;
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("not fresh: " + replicator.status(), e);
        }
    }

    /** Compares tables with the source as a query reads them, and returns how many had pending changes to merge. */
    public int assertEqualAsRead(Predicate<TableName> wanted) {
        try (Connection mysql = server.connect();
                ReplicaReader reader = replicator.openReader()) {
            ReplicaView view = reader.begin(table -> false);
            Set<TableName> names =
                    view.catalog().tables().keySet().stream().filter(wanted).collect(Collectors.toSet());
            Catalog catalog = reader.withPending(view.catalog(), names);
            int merged = 0;
            for (TableName name : names) {
                StoredTable table = catalog.tables().get(name);
                if (table.visibleRows() != null) {
                    merged++;
                    table = table.restrictedTo(table.schema(), "SELECT * EXCLUDE (rowid) FROM " + table.sqlName());
                }
                assertThat(view.rowCount(name)).isEqualTo(StoredValues.assertEqual(mysql, reader.connection(), table));
            }
            return merged;
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** Gives another sidecar what kill -9 would leave of this one: the files of the open database. */
    public void copyFilesTo(Sidecar other) throws IOException {
        Files.createDirectories(other.dataDirectory());
        for (String file : List.of("sideduck_replica.duckdb", "sideduck_replica.duckdb.wal")) {
            Files.copy(dataDirectory().resolve(file), other.dataDirectory().resolve(file));
        }
    }

    /** Compares the names of a database's tables and columns, and every value. Under rules, only what is stored. */
    public void assertEqual(MySqlServer source, String schema) {
        awaitFresh();
        try (Connection mysql = source.connect();
                ReplicaReader reader = replicator.openReader()) {
            List<StoredTable> stored = reader.begin().catalog().tables().values().stream()
                    .filter(table -> table.schema().name().database().equals(schema))
                    .filter(table -> !table.schema().name().table().endsWith("__history"))
                    .toList();
            if (rules.isEmpty()) {
                assertThat(stored.stream().map(table -> table.schema().name().table()))
                        .containsExactlyInAnyOrderElementsOf(RunSql.column(
                                mysql,
                                "SHOW FULL TABLES FROM " + RunSql.quote(schema) + " WHERE Table_type = 'BASE TABLE'"));
            }
            List<ReplicaStatus.Table> statuses = replicator.status().tables();
            for (StoredTable table : stored) {
                long rows = StoredValues.assertEqual(mysql, reader.connection(), table);
                assertThat(statuses)
                        .filteredOn(
                                status -> status.name().equals(table.schema().name()))
                        .extracting(ReplicaStatus.Table::rows)
                        .containsExactly(rows);
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        stop();
        directory.close();
    }
}
