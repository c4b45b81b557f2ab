package dev.sideduck.replicator.pipeline;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.ReplicationListener.Operation;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.apply.Applier;
import dev.sideduck.replicator.apply.ApplyPolicy;
import dev.sideduck.replicator.apply.SourceTables;
import dev.sideduck.replicator.apply.Workspace;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.binlog.SourceTransaction;
import dev.sideduck.replicator.change.ChangeConsumer;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.store.AdminRequests;
import dev.sideduck.replicator.store.ChangeLog;
import dev.sideduck.replicator.store.CharsetPages;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.DefinitionRows;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoredPosition;
import dev.sideduck.replicator.store.WalCheckpoints;
import dev.sideduck.replicator.tables.Contents;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import dev.sideduck.replicator.view.SteadyClock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Commits rows, pending changes, definitions and position in one DuckDB transaction, and then shows them to readers. */
final class Committer implements WriterTarget {
    // A position without rows is saved this often, so that the binlog that it names does not expire.
    private static final long SAVE_POSITION_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long SAVE_IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final double BEHIND_SECONDS = 1;

    /**
     * What the writer knows of the source.
     *
     * @param identity the server whose files positions name
     */
    record Source(SourceServer server, String identity, CharsetPages pages, Charsets charsets, SourceTables tables) {
        static Source of(SourceServer server, String identity, Charsets.Teacher teacher, SourceTables tables) {
            CharsetPages pages = new CharsetPages(teacher);
            return new Source(server, identity, pages, new Charsets(pages, server), tables);
        }
    }

    private final StoreConnection store;
    private final Source source;
    private final Publisher publisher;
    private final ReplicationListener listener;
    private final Metadata metadata;
    private final ChangeLog changeLog;
    private final Workspace workspace;
    private final ApplyPolicy policy;
    private final Applier applier;
    private final Batch batch;
    private final Latencies latencies;
    private final WalCheckpoints checkpoints;
    private @Nullable StoredPosition saved;
    private boolean rowsChanged;
    private boolean wrote;
    private long savedNanos = System.nanoTime();

    Committer(
            StoreConnection store,
            Source source,
            ReplicatorConfig config,
            Database database,
            Publisher publisher,
            AdminRequests adminRequests,
            ReplicationListener listener,
            List<ChangeConsumer> outputs) {
        this.store = store;
        this.source = source;
        this.publisher = publisher;
        this.listener = listener;
        // Up to this many keys, a delete reads only the row groups whose range holds one.
        store.execute("SET SESSION dynamic_or_filter_threshold = 1000");
        store.commit();
        metadata = new Metadata(store);
        changeLog = new ChangeLog(store);
        SourceServer server = source.server();
        workspace = new Workspace(
                publisher.latest().contents(),
                server,
                new Selection(config.source().database(), config.rules(), server),
                () -> publisher.latest().asOf());
        policy =
                new ApplyPolicy(config.mostPendingBytes(), publisher.freshness().demand()::wants, SteadyClock::now);
        applier = new Applier(
                store,
                workspace,
                server,
                adminRequests,
                source.charsets(),
                source.tables(),
                config.expressions(),
                outputs,
                policy,
                config.batchBytes());
        batch = new Batch(store, workspace, applier, database.writerPriority());
        latencies = new Latencies(listener);
        checkpoints = new WalCheckpoints(store, database);
    }

    Batch batch() {
        return batch;
    }

    Latencies latencies() {
        return latencies;
    }

    WalCheckpoints checkpoints() {
        return checkpoints;
    }

    @Override
    public void apply(Inbox.Arrival arrival, FileOffset start) {
        SourceTransaction transaction = arrival.transaction();
        if (!transaction.changes().isEmpty() || transaction.xa() != null) {
            batch.apply(transaction, start);
        }
        if (transaction.end() == null) {
            batch.spill();
        } else {
            latencies.add(arrival);
        }
    }

    @Override
    public <T> void run(WriterCommand<T> command, Position at, Consumer<T> answer) {
        batch.run(() -> answer.accept(command.run(applier.ledger(), at)));
    }

    @Override
    public boolean commit(@Nullable Position position, boolean applyAll) {
        batch.run(checkpoints::beforeWriting);
        policy.applyAll(applyAll);
        batch.flush();
        batch.finish(() -> commit(position));
        policy.applyAll(false);
        return wrote;
    }

    private void commit(@Nullable Position position) {
        CommitView last = publisher.latest();
        StoredPosition checkpoint =
                position == null ? last.checkpoint() : new StoredPosition(source.identity(), position);
        Contents contents = workspace.contents(changeLog.save(
                last.contents().pending(), workspace.pending(), source.pages().learnt()));
        if (workspace.isRedefined()) {
            DefinitionRows.save(store, last.contents().definitions(), contents.definitions());
        }
        Predicate<TableName> views = store.tables().behindViews();
        long unsavedNanos = System.nanoTime() - savedNanos;
        Runnable commit = store::commit;
        if (checkpoint != null
                && (store.inTransaction()
                        || unsavedNanos >= (checkpoint.equals(saved) ? SAVE_IDLE_NANOS : SAVE_POSITION_NANOS))) {
            write(checkpoint);
            commit = metadata::commitSaved;
        }
        wrote = store.inTransaction();
        publisher.publish(contents, views, checkpoint, position != null, commit);
        if (wrote) {
            checkpoints.committed();
        }
        workspace.committed(contents);
        Map<Operation, Long> rows = applier.committed();
        rows.forEach(listener::rowsApplied);
        rowsChanged |= !rows.isEmpty();
        latencies.report(!rows.isEmpty());
    }

    @Override
    public void checkpointIfDue() {
        batch.finish(() -> {
            // What a first copy adds is no garbage, and a checkpoint would only hold it up.
            CommitView view = publisher.latest();
            if (rowsChanged || view.catalog().awaitingCopy().isEmpty()) {
                checkpoints.afterPublishing(view.lagSeconds(List.of()) > BEHIND_SECONDS);
            }
        });
    }

    @Override
    public void savePosition() {
        StoredPosition checkpoint = publisher.latest().checkpoint();
        if (checkpoint != null) {
            write(checkpoint);
            store.commit();
        }
    }

    private void write(StoredPosition checkpoint) {
        metadata.save(checkpoint, publisher.latest().asOf());
        saved = checkpoint;
        savedNanos = System.nanoTime();
    }

    @Override
    public Set<TableName> changed() {
        return workspace.changed();
    }

    @Override
    public boolean hasPending() {
        return !workspace.pending().isEmpty();
    }

    @Override
    public @Nullable FileOffset nextProbe() {
        return publisher.freshness().nextProbe();
    }
}
