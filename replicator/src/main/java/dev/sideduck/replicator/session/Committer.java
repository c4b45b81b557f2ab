package dev.sideduck.replicator.session;

import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.apply.Applier;
import dev.sideduck.replicator.apply.Contents;
import dev.sideduck.replicator.apply.Workspace;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.store.Checkpoint;
import dev.sideduck.replicator.store.DefinitionRows;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.WalFolding;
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
    private final WalFolding folding;
    private @Nullable Checkpoint saved;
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
            WalFolding folding) {
        this.store = store;
        this.metadata = new Metadata(store);
        this.workspace = workspace;
        this.applier = applier;
        this.publisher = publisher;
        this.sourceIdentity = sourceIdentity;
        this.listener = listener;
        this.latencies = latencies;
        this.folding = folding;
    }

    void received(Inbox.Arrival arrival) {
        latencies.add(arrival);
    }

    /** Commits the open batch, which ends at {@code position}; null until the stream has given one. */
    void commit(@Nullable Position position) {
        Checkpoint published = publisher.latest().checkpoint();
        Checkpoint checkpoint = position == null ? published : new Checkpoint(sourceIdentity, position);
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
            folding.committed();
        }
        workspace.committed(contents);
        var applied = applier.committed();
        applied.forEach(listener::rowsApplied);
        rowsChanged |= !applied.isEmpty();
        latencies.report(!applied.isEmpty());
    }

    void beforeWriting() {
        folding.beforeWriting();
    }

    /** After a commit, has DuckDB fold its log if that is due. */
    void tidy() {
        // What a first copy adds is no garbage, and folding would only hold it up.
        CommitView view = publisher.latest();
        if (rowsChanged || view.catalog().awaitingCopy().isEmpty()) {
            folding.afterPublishing(view.lagSeconds(List.of()) > BEHIND_SECONDS);
        }
    }

    /** Saves the last position whatever its age. */
    void save() {
        Checkpoint checkpoint = publisher.latest().checkpoint();
        if (checkpoint != null) {
            write(checkpoint);
            store.commit();
        }
    }

    private void write(Checkpoint checkpoint) {
        metadata.save(checkpoint, publisher.latest().asOf());
        saved = checkpoint;
        savedNanos = System.nanoTime();
    }
}
