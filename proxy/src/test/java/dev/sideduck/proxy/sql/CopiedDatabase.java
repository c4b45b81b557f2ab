package dev.sideduck.proxy.sql;

import dev.sideduck.proxy.sql.query.GeneratedColumns;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.DriftPolicy;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.service.Replicator;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Resources;
import dev.sideduck.testkit.ScratchDirectory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** A database on the shared server, and the replicator's copy of it. */
final class CopiedDatabase implements AutoCloseable {
    private final MySqlServer server = MySqlServer.shared();
    private final String name = server.createDatabase("translated");
    private final ScratchDirectory directory = new ScratchDirectory("translated");
    private final List<AutoCloseable> connections = new ArrayList<>();
    private Replicator replicator;

    /** Takes what fills the database of a given name. */
    CopiedDatabase(Consumer<String> filler) {
        filler.accept(name);
        start();
    }

    private void start() {
        SourceConfig source = new SourceConfig(
                MySqlServer.HOST,
                server.port(),
                MySqlServer.USER,
                () -> MySqlServer.PASSWORD,
                name,
                SourceConfig.TlsMode.DISABLED,
                null);
        replicator = Replicator.start(
                new ReplicatorConfig(
                        source,
                        directory.resolve("data"),
                        List.of(),
                        512L << 20,
                        32L << 20,
                        DriftPolicy.ADD,
                        new GeneratedColumns()),
                new ReplicationListener() {});
        Await.until("the first copy", () -> replicator.status().ready());
    }

    /** The shop, and the tables of awkward values. */
    static CopiedDatabase samples() {
        return new CopiedDatabase(name -> MySqlServer.shared()
                .runScript(
                        name,
                        Resources.text(CopiedDatabase.class, "shop.sql")
                                + Resources.text(CopiedDatabase.class, "edges.sql")));
    }

    /** A new session on both sides. */
    Oracle oracle() throws SQLException {
        Connection mysql = server.connect(name, Oracle.DRIVER_SETTINGS);
        ReplicaReader reader = replicator.openReader();
        connections.addAll(List.of(mysql, reader));
        Catalog catalog = replicator.latest().catalog();
        return new Oracle(mysql, reader.connection(), catalog, replicator.zones());
    }

    void write(String... statements) throws InterruptedException, TimeoutException {
        server.executeIn(name, statements);
        replicator.awaitFresh(System.nanoTime(), table -> true, Await.PATIENCE);
    }

    long copies(String table) {
        return replicator.status().tables().stream()
                .filter(status -> status.name().table().equals(table))
                .findFirst()
                .orElseThrow()
                .copies();
    }

    Catalog catalog() {
        return replicator.latest().catalog();
    }

    /** Runs a script of definitions, which reach the copy through the binlog. */
    void define(String script) {
        server.runScript(name, script);
    }

    /** Views are known only to an account that may show them, or from the binlog. */
    void createView(String definition) {
        server.executeIn(name, definition);
        Await.until("the view", () -> !replicator.latest().catalog().views().isEmpty());
    }

    /** Has DuckDB checkpoint, and ends all sessions. */
    void restart() throws Exception {
        stop();
        start();
    }

    private void stop() throws Exception {
        for (AutoCloseable connection : connections) {
            connection.close();
        }
        connections.clear();
        replicator.close();
    }

    @Override
    public void close() throws Exception {
        stop();
        directory.close();
    }
}
