package dev.sideduck.replicator;

import dev.sideduck.replicator.apply.CopyLedger;
import dev.sideduck.replicator.apply.Selection;
import dev.sideduck.replicator.copy.CopyJob;
import dev.sideduck.replicator.schema.TableName;
import dev.sideduck.replicator.session.Supervisor;
import dev.sideduck.replicator.store.DataDirectory;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.Recopy;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.store.StoreFault;
import dev.sideduck.replicator.store.TrackedTable;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import dev.sideduck.replicator.view.Reader;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the copy in a data directory up to date, and lets others read it. */
public final class Replicator implements Replica, AutoCloseable {
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(4);

    private final String fingerprint;
    private final DataDirectory directory;
    private final Database database;
    private final Publisher publisher;
    private final Supervisor supervisor;
    private volatile boolean ready;

    private Replicator(
            ReplicatorConfig config, DataDirectory directory, Database database, ReplicationListener listener) {
        this.fingerprint = Selection.fingerprint(config.source().database(), config.rules());
        this.directory = directory;
        this.database = database;
        this.publisher = publisher(config, database);
        this.supervisor = new Supervisor(config, database, publisher, listener);
    }

    /**
     * Opens the data directory and starts replicating in the background. What is stored can be read at once, also while
     * the source is down.
     *
     * @throws SetupException if the directory cannot be used
     */
    public static Replicator start(ReplicatorConfig config, ReplicationListener listener) {
        DataDirectory directory = DataDirectory.lock(config.dataDirectory());
        Database database = null;
        try {
            database = new Database(directory, config.duckDbMemoryBytes());
            Replicator replicator = new Replicator(config, directory, database, listener);
            replicator.supervisor.start();
            return replicator;
        } catch (RuntimeException e) {
            if (database != null) {
                database.close();
            }
            directory.close();
            throw e;
        }
    }

    private static Publisher publisher(ReplicatorConfig config, Database database) {
        try {
            return new Publisher(config, database);
        } catch (StoreException e) {
            if (e.fault() != StoreFault.DAMAGED) {
                throw new SetupException(
                        "Cannot use the data directory " + config.dataDirectory() + ": " + e.getMessage(), e);
            }
            database.reopen(e);
            return new Publisher(config, database);
        }
    }

    @Override
    public ReplicaView latest() {
        return publisher.latest();
    }

    @Override
    public ReplicaReader openReader() throws SQLException {
        try {
            return new Reader(database.connect(), publisher);
        } catch (StoreException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    @Override
    public void awaitFresh(long since, Predicate<TableName> tables, Duration timeout)
            throws InterruptedException, TimeoutException {
        if (!publisher.await(
                since, view -> isDiscovered(view) && beingCopied(view, tables).isEmpty(), timeout)) {
            CommitView view = publisher.latest();
            Supervisor.Trouble trouble = supervisor.trouble();
            throw new TimeoutException(
                    trouble != null
                            ? trouble.message()
                            : beingCopied(view, tables)
                                    .map(table -> "Table " + table.name() + " is being copied, as "
                                            + Objects.requireNonNull(table.recopy())
                                                    .reason() + ".")
                                    .orElseGet(() -> String.format(
                                            Locale.ROOT,
                                            "The copy is %.1f seconds behind the source.",
                                            view.lagSeconds(List.of()))));
        }
    }

    private boolean isDiscovered(CommitView view) {
        return view.contents().definitions().discoveredFor().equals(fingerprint);
    }

    private static Optional<TrackedTable> beingCopied(CommitView view, Predicate<TableName> wanted) {
        return selected(view)
                .filter(table -> table.recopy() != null && wanted.test(table.name()))
                .findFirst();
    }

    private static Stream<TrackedTable> selected(CommitView view) {
        Catalog catalog = view.catalog();
        return view.contents().definitions().tables().values().stream()
                .filter(table ->
                        table.stored() != null || catalog.awaitingCopy().contains(table.name()));
    }

    @Override
    public ReplicaStatus status() {
        CommitView view = publisher.latest();
        Map<TableName, CopyJob> copies = new HashMap<>();
        supervisor.copies().forEach(job -> copies.put(job.table(), job));
        List<ReplicaStatus.Table> tables = selected(view)
                .map(table -> status(view, table, copies.get(table.name())))
                .toList();
        boolean complete = isDiscovered(view) && view.catalog().awaitingCopy().isEmpty();
        // A table that appears later does not take the others out of service.
        if (complete) {
            ready = true;
        }
        Supervisor.Trouble trouble = supervisor.trouble();
        boolean connected = publisher.isConnected();
        ReplicaStatus.State state = trouble != null && trouble.needsOperator()
                ? ReplicaStatus.State.STOPPED
                : !connected
                        ? ReplicaStatus.State.CONNECTING
                        : complete ? ReplicaStatus.State.STREAMING : ReplicaStatus.State.COPYING;
        double lag =
                view.lagSeconds(tables.stream().map(ReplicaStatus.Table::name).toList());
        return new ReplicaStatus(
                state,
                trouble == null ? null : trouble.message(),
                ready,
                connected,
                supervisor.reconnects(),
                lag,
                view.position(),
                directory.bytes(),
                tables);
    }

    private static ReplicaStatus.Table status(CommitView view, TrackedTable table, @Nullable CopyJob copy) {
        Recopy recopy = table.recopy();
        ReplicaStatus.TableState state = recopy == null
                ? ReplicaStatus.TableState.LIVE
                : table.stored() == null ? ReplicaStatus.TableState.COPYING : ReplicaStatus.TableState.STALE;
        return new ReplicaStatus.Table(
                table.name(),
                TableRule.Mode.BINLOG,
                state,
                view.rowCount(table.name()),
                view.lagSeconds(List.of(table.name())),
                table.copies(),
                copy == null || recopy == null ? 0 : copy.copiedRows(),
                copy == null || recopy == null ? 0 : copy.estimatedRows(),
                recopy == null || recopy.reason().equals(CopyLedger.FIRST_COPY) ? null : recopy.reason());
    }

    /** Commits the whole transactions that have arrived, and leaves a file that any DuckDB tool can open. */
    @Override
    public void close() {
        try {
            supervisor.stop(STOP_PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        database.close();
        directory.close();
    }
}
