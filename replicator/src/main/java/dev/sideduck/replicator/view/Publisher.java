package dev.sideduck.replicator.view;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.store.ChangeLog;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.DefinitionRows;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.store.StoredPosition;
import dev.sideduck.replicator.tables.Contents;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.Ids;
import dev.sideduck.replicator.tables.Pending;
import dev.sideduck.replicator.tables.Selection;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits for the writer, and gives readers the view that belongs to their snapshot. */
public final class Publisher {
    private static final Logger log = LoggerFactory.getLogger(Publisher.class);

    private static final Duration CLOSE_CHECK = Duration.ofMillis(200);

    private final ReplicatorConfig config;
    private final Database database;
    private final String fingerprint;
    // A reader's snapshot and its catalog must agree, so a commit that changes the catalog keeps readers from starting.
    private final ReadWriteLock catalogLock = new ReentrantReadWriteLock();
    private final Freshness freshness;
    // The last view that changed the log. It is set before its commit, as a snapshot may show that before it is
    // published.
    private volatile CommitView logged;
    private volatile boolean ready;
    private volatile boolean inDoubt;
    private volatile Predicate<TableName> behindViews = name -> false;
    private volatile Runnable onWork = () -> {};

    public Publisher(ReplicatorConfig config, Database database) {
        this.config = config;
        this.database = database;
        this.fingerprint = Selection.fingerprint(config.source().database(), config.rules());
        this.logged = load();
        this.freshness = new Freshness(logged);
    }

    private CommitView load() {
        try (StoreConnection store = database.connect().transactional()) {
            Metadata metadata = new Metadata(store);
            metadata.initialize(SteadyClock.now());
            Definitions definitions = DefinitionRows.load(store);
            Map<TableName, Contents.Rows> rows = new HashMap<>();
            definitions
                    .stored()
                    .forEach(stored -> rows.put(
                            stored.schema().name(), new Contents.Rows(store.count(stored.sqlName()), Ids.next())));
            StoredPosition checkpoint = metadata.loadCheckpoint(
                            definitions.server() != null && definitions.server().mariaDb())
                    .orElse(null);
            Pending pending = new ChangeLog(store).load(table -> true);
            // A moment from before a step back of the clock must not pass for a fresh one.
            long asOf = Math.min(metadata.loadAsOf(), SteadyClock.now());
            Predicate<TableName> views = store.tables().behindViews();
            store.commit();
            return new CommitView(
                    new Contents(definitions, rows, pending),
                    checkpoint,
                    Catalogs.of(definitions, views, config, Ids.next()),
                    TableSummary.of(definitions, config),
                    asOf);
        }
    }

    /** Reads the state from the file again, after {@code reopen} has replaced the database. */
    public void reload(Runnable reopen) {
        exclusively(() -> {
            reopen.run();
            logged = load();
            freshness.replace(logged);
            inDoubt = false;
        });
    }

    /** A commit that failed may have taken effect, and going on from the one before would apply its rows twice. */
    public void settleDoubt() {
        if (inDoubt) {
            exclusively(() -> {
                CommitView stored = load();
                stored.completeAt(latest().asOf());
                logged = stored;
                freshness.replace(stored);
            });
            inDoubt = false;
        }
    }

    public Freshness freshness() {
        return freshness;
    }

    public CommitView latest() {
        return freshness.latest();
    }

    /** Whether the source's tables have been listed under today's selection. */
    public boolean isDiscovered(CommitView view) {
        return view.contents().definitions().discoveredFor().equals(fingerprint);
    }

    /** Whether every table has had its first copy, bar those that are stopped beside others that are not. */
    public boolean isComplete(CommitView view) {

        Catalog catalog = view.catalog();
        return isDiscovered(view)
                && (catalog.awaitingCopy().isEmpty()
                        || (!catalog.tables().isEmpty()
                                && catalog.awaitingCopy().stream()
                                        .allMatch(name -> view.stopped(name::equals)
                                                .findAny()
                                                .isPresent())));
    }

    /** Whether a commit has been complete. A table that appears later does not take the others out of service. */
    public boolean isReady() {
        return ready || isComplete(latest());
    }

    /** The action runs when the definitions change, and on {@link #announceWork}. */
    public void onWork(Runnable action) {
        onWork = action;
    }

    public void announceWork() {
        onWork.run();
    }

    /**
     * Begins a snapshot, and never waits for changes to be applied. The view has the snapshot's catalog and pending
     * changes, and is no newer than its rows.
     */
    public CommitView pin(StoreConnection store) {
        catalogLock.readLock().lock();
        try {
            while (true) {
                CommitView view = latest();
                store.beginReading();
                if (logEnd(logged) == logEnd(view)) {
                    return view;
                }
                long seen = new ChangeLog(store).end();
                CommitView next = logged;
                if (seen == logEnd(view)) {
                    return view;
                } else if (seen == logEnd(next)) {
                    return next;
                }
                store.rollback();
            }
        } finally {
            catalogLock.readLock().unlock();
        }
    }

    private static long logEnd(CommitView view) {
        return view.contents().pending().logEnd();
    }

    /**
     * Begins a snapshot in which these tables have no pending changes, so that they can be read as they are stored. Waits
     * for the writer to apply any, until the connection is closed.
     */
    public CommitView pinApplied(StoreConnection store, Predicate<TableName> tables) throws InterruptedException {
        Predicate<CommitView> applied = view -> view.hasApplied(tables);
        CommitView view = pin(store);
        if (!applied.test(view)) {
            try (Freshness.Demand unused = freshness.demandApplied(tables)) {
                do {
                    store.rollback();
                    freshness.await(applied, CLOSE_CHECK);
                    view = pin(store);
                } while (!applied.test(view));
            }
        }
        return view;
    }

    /**
     * Runs {@code commit} and shows its result. Only the writer calls this.
     *
     * @param views the tables that are behind a view after the commit
     * @param streamed whether the checkpoint comes from the stream whose end the probes report
     */
    public void publish(
            Contents contents,
            Predicate<TableName> views,
            @Nullable StoredPosition checkpoint,
            boolean streamed,
            Runnable commit) {
        CommitView old = latest();
        ready = isReady();
        boolean redefined = !contents.definitions().equals(old.contents().definitions()) || !views.equals(behindViews);
        behindViews = views;
        Catalog candidate = redefined ? Catalogs.of(contents.definitions(), views, config, Ids.next()) : old.catalog();
        Catalog catalog = redefined && Catalogs.differ(candidate, old.catalog()) ? candidate : old.catalog();
        TableSummary summary = redefined ? TableSummary.of(contents.definitions(), config) : old.summary();
        if (summary.problem() != null && !summary.problem().equals(old.summary().problem())) {
            log.error(summary.problem());
        }
        Runnable commitAndShow = () -> {
            CommitView view = new CommitView(contents, checkpoint, catalog, summary, old.asOf());
            if (logEnd(view) != logEnd(old)) {
                logged = view;
            }
            runCommit(commit);
            freshness.show(view, streamed);
        };
        // Which tables are in step with each other must not change between a reader's view and its snapshot either.
        if (catalog.version() != old.catalog().version()
                || (redefined && (summary.hasStaleTable() || old.summary().hasStaleTable()))) {
            exclusively(commitAndShow);
        } else {
            commitAndShow.run();
        }
        if (redefined) {
            onWork.run();
        }
    }

    private void runCommit(Runnable commit) {
        try {
            commit.run();
        } catch (StoreException e) {
            inDoubt = !e.isPassing();
            throw e;
        }
    }

    private void exclusively(Runnable action) {
        catalogLock.writeLock().lock();
        try {
            action.run();
        } finally {
            catalogLock.writeLock().unlock();
        }
    }
}
