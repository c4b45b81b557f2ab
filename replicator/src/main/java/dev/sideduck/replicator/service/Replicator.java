package dev.sideduck.replicator.service;

import dev.sideduck.mysql.schema.NamedZones;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Controls;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.DriftPolicy;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.TableStoppedException;
import dev.sideduck.replicator.WriterPriority;
import dev.sideduck.replicator.apply.DriftPauseException;
import dev.sideduck.replicator.backup.Backups;
import dev.sideduck.replicator.backup.Seed;
import dev.sideduck.replicator.backup.Seeding;
import dev.sideduck.replicator.inspect.SourceZones;
import dev.sideduck.replicator.lake.Lake;
import dev.sideduck.replicator.lake.LakeRecorder;
import dev.sideduck.replicator.pipeline.ActiveSession;
import dev.sideduck.replicator.pipeline.Supervisor;
import dev.sideduck.replicator.pipeline.Trouble;
import dev.sideduck.replicator.source.SourceConnector;
import dev.sideduck.replicator.store.AdminRequests;
import dev.sideduck.replicator.store.DataDirectory;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.store.StoreFault;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.verify.Replication;
import dev.sideduck.replicator.verify.Verifier;
import dev.sideduck.replicator.verify.VerifySettings;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import dev.sideduck.replicator.view.StatusReport;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the copy in a data directory up to date, and lets others read it. */
public final class Replicator implements Replica, Controls, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Replicator.class);
    private static final Duration RESYNC_PATIENCE = Duration.ofSeconds(10);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(4);

    private final DataDirectory directory;
    private final Database database;
    private final Publisher publisher;
    private final AdminRequests adminRequests;
    private final Supervisor supervisor;
    private final MemoryGauge memory;
    private final Backups backups;
    private final Seeding seeding;
    private final @Nullable Lake lake;
    private final NamedZones zones;
    private final long bufferBytes;
    private volatile long resyncAwaitedUntil = System.nanoTime();

    private Replicator(
            ReplicatorConfig config, DataDirectory directory, Database database, ReplicationListener listener) {
        this.directory = directory;
        this.database = database;
        this.bufferBytes = config.bufferBytes();
        this.publisher = publisher(config, database);
        this.adminRequests = new AdminRequests(database, config.drift());
        this.supervisor = new Supervisor(config, database, publisher, adminRequests, listener);
        this.memory = new MemoryGauge(database);
        this.zones = new SourceZones(new SourceConnector(config.source()), publisher.freshness()::isConnected);
        this.backups = new Backups(config, directory, database, publisher);
        this.seeding = new Seeding(config, directory, database, publisher, adminRequests);
        this.lake = config.lake() == null ? null : new Lake(config, config.lake(), directory, database, publisher);
        supervisor.addOutput(store -> new LakeRecorder(config, database, publisher, store));
    }

    /** Starts without a seed. */
    public static Replicator start(ReplicatorConfig config, ReplicationListener listener) {
        return start(config, listener, null);
    }

    /**
     * Opens the data directory and starts replicating in the background. What is stored can be read at once, also while
     * the source is down.
     *
     * @param seed what an empty directory starts from, in place of a copy from the source
     * @throws SetupException if the directory cannot be used
     */
    public static Replicator start(ReplicatorConfig config, ReplicationListener listener, @Nullable Seed seed) {
        DataDirectory directory = DataDirectory.lock(config.dataDirectory());
        Database database = null;
        try {
            database = new Database(directory, config.duckDbMemoryBytes());
            Replicator replicator = new Replicator(config, directory, database, listener);
            replicator.seeding.start(seed, () -> {
                replicator.supervisor.start();
                if (replicator.lake != null) {
                    replicator.lake.start();
                }
            });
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
    public void noteQuery(Set<TableName> tables, long nanos) {
        publisher.freshness().demand().answered(tables, nanos, System.nanoTime());
    }

    @Override
    public MemoryGauge memory() {
        return memory;
    }

    @Override
    public WriterPriority writerPriority() {
        return database.writerPriority();
    }

    @Override
    public NamedZones zones() {
        return zones;
    }

    @Override
    public Backups backups() {
        return backups;
    }

    @Override
    public ReplicaReader openReader() throws SQLException {
        try {
            return new Reader(database, publisher, supervisor::checkStore);
        } catch (StoreException e) {
            supervisor.checkStore();
            throw new SQLException(e.getMessage(), e);
        }
    }

    @Override
    public void awaitFresh(long since, Predicate<TableName> tables, Duration timeout)
            throws InterruptedException, TimeoutException {
        await(since, tables, tables, timeout);
    }

    @Override
    public void awaitCommitted(long since, Predicate<TableName> tables, Duration timeout)
            throws InterruptedException, TimeoutException {
        await(since, tables, table -> false, timeout);
    }

    @Override
    public void awaitApplied(Predicate<TableName> tables, Duration patience) throws InterruptedException {
        publisher.freshness().awaitApplied(tables, patience);
    }

    private void await(long since, Predicate<TableName> tables, Predicate<TableName> applied, Duration timeout)
            throws InterruptedException, TimeoutException {
        Predicate<CommitView> settled = view -> publisher.isDiscovered(view)
                && !awaitsResync(view, tables)
                && view.behind(tables, since).isEmpty();
        Runnable startPolls = () -> {
            if (!publisher.latest().contents().definitions().polled().isEmpty()) {
                publisher.announceWork();
            }
        };
        if (!publisher.freshness().await(since, tables, applied, settled, startPolls, timeout)) {
            CommitView view = publisher.latest();
            throw new TimeoutException(Optional.ofNullable(problem())
                    .or(() -> adminRequests.state().paused()
                            ? Optional.of("Replication is paused; run `sideduck resume`.")
                            : view.behind(tables, since))
                    .orElseGet(() -> String.format(
                            Locale.ROOT, "The copy is %.1f seconds behind the source.", view.lagSeconds(List.of()))));
        }
        Optional<String> stopped = publisher.latest().stopped(tables).findFirst();
        if (stopped.isPresent()) {
            throw new TableStoppedException(stopped.get());
        }
    }

    /** A read just after a resync should see its effect. A long one must not hold up the readers of a table that is fed. */
    private boolean awaitsResync(CommitView view, Predicate<TableName> tables) {
        return adminRequests.state().resyncs().stream().anyMatch(tables)
                || (System.nanoTime() - resyncAwaitedUntil < 0
                        && view.binlogTables()
                                .anyMatch(
                                        table -> table instanceof TrackedTable.Resyncing && tables.test(table.name())));
    }

    private @Nullable String problem() {
        AdminRequests.State state = adminRequests.state();
        if (state.paused()) {
            return state.blocking().isEmpty() ? null : DriftPauseException.describe(state.blocking());
        }
        Trouble trouble = supervisor.trouble();
        return trouble == null ? publisher.freshness().problem() : trouble.message();
    }

    @Override
    public ReplicaStatus status() {
        CommitView view = publisher.latest();
        Map<TableName, StatusReport.Progress> copies = new HashMap<>();
        supervisor
                .copies()
                .forEach(job ->
                        copies.put(job.table(), new StatusReport.Progress(job.copiedRows(), job.estimatedRows())));
        List<ReplicaStatus.Table> tables = new StatusReport(view, copies).tables();
        return new ReplicaStatus(
                state(publisher.isComplete(view)),
                Optional.ofNullable(problem()).orElse(view.summary().problem()),
                isReady(),
                publisher.freshness().isConnected(),
                supervisor.reconnects(),
                view.overallLagSeconds(),
                view.position(),
                directory.bytes(),
                tables,
                lake == null ? null : lake.status());
    }

    @Override
    public boolean isReady() {
        return publisher.isReady() && !isStopped();
    }

    private boolean isStopped() {
        Trouble trouble = supervisor.trouble();
        return (trouble != null && trouble.needsOperator())
                || publisher.latest().summary().allStopped();
    }

    @Override
    public double lagSeconds() {
        return publisher.latest().overallLagSeconds();
    }

    private ReplicaStatus.State state(boolean complete) {
        if (adminRequests.state().paused()) {
            return ReplicaStatus.State.PAUSED;
        } else if (isStopped()) {
            return ReplicaStatus.State.STOPPED;
        } else if (!publisher.freshness().isConnected() || supervisor.trouble() != null) {
            return ReplicaStatus.State.CONNECTING;
        }
        return complete ? ReplicaStatus.State.STREAMING : ReplicaStatus.State.COPYING;
    }

    @Override
    public void pause() {
        adminRequests.change(state -> state.paused() ? state : state.withPause(true, List.of()));
        supervisor.awaitPause();
        log.info("Replication is paused");
    }

    @Override
    public void resume() {
        if (adminRequests.state().paused()) {
            adminRequests.change(state -> state.withPause(false, state.blocking()));
            supervisor.wake();
            log.info("Replication is resumed");
        }
    }

    @Override
    public void resync(@Nullable TableName table) {
        List<TableName> replicated =
                status().tables().stream().map(ReplicaStatus.Table::name).toList();
        if (table != null && !replicated.contains(table)) {
            throw new IllegalArgumentException(
                    "Table " + table + " is not replicated; `sideduck status` lists those that are.");
        }
        Trouble trouble = supervisor.trouble();
        boolean startOver = table == null && trouble != null && trouble.severity() == Trouble.Severity.WRONG_SOURCE;
        resyncAwaitedUntil = System.nanoTime() + RESYNC_PATIENCE.toNanos();
        adminRequests.change(state -> state.withResyncs(
                Stream.concat(state.resyncs().stream(), table == null ? replicated.stream() : Stream.of(table))
                        .distinct()
                        .toList(),
                state.startOver() || startOver));
        supervisor.wake();
        publisher.announceWork();
    }

    @Override
    public DriftPolicy driftPolicy() {
        return adminRequests.driftPolicy();
    }

    @Override
    public void setDriftPolicy(DriftPolicy policy) {
        adminRequests.setDriftPolicy(policy);
        log.info("The drift policy is now {}", policy.name().toLowerCase(Locale.ROOT));
    }

    @Override
    public List<Drift> drifts() {
        AdminRequests.State state = adminRequests.state();
        return Stream.concat(
                        publisher.latest().contents().definitions().drifts().stream(),
                        state.paused() ? state.blocking().stream() : Stream.of())
                .toList();
    }

    /** Rewrites a live table now, as is done unasked once it is worn. Returns whether nothing came between. */
    public boolean rewrite(TableName name) throws InterruptedException {
        ActiveSession link = supervisor.link();
        TrackedTable table =
                publisher.latest().contents().definitions().tables().get(name);
        return link != null && table != null && link.rewriter().rewrite(table, true);
    }

    public Optional<Lake> lake() {
        return Optional.ofNullable(lake);
    }

    /** Starts the one verifier, which the caller closes before the replicator. */
    public Verifier startVerifier(VerifySettings settings) {
        Replication replication = new Replication(this, publisher, supervisor::link, settings.patience());
        return new Verifier(settings, replication, database, bufferBytes / 4);
    }

    /** Commits the whole transactions that have arrived, and leaves a file that any DuckDB tool can open. */
    @Override
    public void close() {
        seeding.close();
        backups.close();
        if (lake != null) {
            lake.close();
        }
        try {
            supervisor.stop(STOP_PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        database.close();
        directory.close();
    }
}
