package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.apply.Applier;
import dev.sideduck.replicator.apply.Workspace;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.store.DefinitionRows;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoredPosition;
import dev.sideduck.replicator.store.WalCheckpoints;
import dev.sideduck.replicator.tables.Contents;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Commits rows, definitions and position in one DuckDB transaction, and then shows them to readers. */
final class Committer {
    // A position without rows is saved this often, so that the binlog that it names does not expire.
    private static final long SAVE_POSITION_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long SAVE_IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final double BEHIND_SECONDS = 1;

    private final StoreConnection store;
    private final Metadata metadata;
    private final Workspace workspace;
    private final Applier applier;
    private final Publisher publisher;
    private final String sourceIdentity;
    private final ReplicationListener listener;
    private final Latencies latencies;
    private final WalCheckpoints checkpoints;
    private @Nullable StoredPosition saved;
    private boolean rowsChanged;
    private long savedNanos = System.nanoTime();

    Committer(
            StoreConnection store,
            Workspace workspace,
            Applier applier,
            Publisher publisher,
            String sourceIdentity,
            ReplicationListener listener,
            Latencies latencies,
            WalCheckpoints checkpoints) {
        this.store = store;
        this.metadata = new Metadata(store);
        this.workspace = workspace;
        this.applier = applier;
        this.publisher = publisher;
        this.sourceIdentity = sourceIdentity;
        this.listener = listener;
        this.latencies = latencies;
        this.checkpoints = checkpoints;
    }

    void received(Inbox.Arrival arrival) {
        latencies.add(arrival);
    }

    /** Commits the open batch, which ends at {@code position}; null until the stream has given one. */
    void commit(@Nullable Position position) {
        StoredPosition published = publisher.latest().checkpoint();
        StoredPosition checkpoint = position == null ? published : new StoredPosition(sourceIdentity, position);
        Contents contents = workspace.contents();
        if (workspace.isRedefined()) {
            DefinitionRows.save(store, publisher.latest().contents().definitions(), contents.definitions());
        }
        long unsavedNanos = System.nanoTime() - savedNanos;
        Runnable commit = store::commit;
        if (checkpoint != null
                && (store.inTransaction()
                        || unsavedNanos >= (checkpoint.equals(saved) ? SAVE_IDLE_NANOS : SAVE_POSITION_NANOS))) {
            write(checkpoint);
            commit = metadata::commitSaved;
        }
        boolean writes = store.inTransaction();
        publisher.publish(contents, checkpoint, position != null, commit);
        if (writes) {
            checkpoints.committed();
        }
        workspace.committed(contents);
        var applied = applier.committed();
        applied.forEach(listener::rowsApplied);
        rowsChanged |= !applied.isEmpty();
        latencies.report(!applied.isEmpty());
    }

    void beforeWriting() {
        checkpoints.beforeWriting();
    }

    /** After a commit, has DuckDB checkpoint if that is due. */
    void tidy() {
        // What a first copy adds is no garbage, and a checkpoint would only hold it up.
        CommitView view = publisher.latest();
        if (rowsChanged || view.catalog().awaitingCopy().isEmpty()) {
            checkpoints.afterPublishing(view.lagSeconds(List.of()) > BEHIND_SECONDS);
        }
    }

    /** Saves the last position whatever its age. */
    void save() {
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
}
