package dev.sideduck.replicator.lake;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoredPosition;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One commit of the copy, as a round reads it.
 *
 * @param backlogs by {@link LakeJournal#id}
 */
record LakeSnapshot(
        CommitView view,
        Instant time,
        String position,
        CommitStamp.SourcePoint source,
        Map<Long, LakeJournal.Backlog> backlogs) {
    /** Begins a read-only transaction. */
    static LakeSnapshot begin(
            StoreConnection store, Publisher publisher, SourceConfig source, Predicate<TableName> tables)
            throws InterruptedException {
        CommitView view = publisher.pinApplied(store, tables);
        // The view may be a commit behind the snapshot, whose own position is stored with its rows.
        StoredPosition stored =
                new Metadata(store).loadCheckpoint(isMariaDb(view)).orElse(null);
        return new LakeSnapshot(
                view,
                Instant.now(),
                stored == null ? "" : stored.position().toString(),
                CommitStamp.SourcePoint.of(stored, source, isMariaDb(view)),
                LakeJournal.backlogs(store));
    }

    static boolean isMariaDb(CommitView view) {
        SourceServer server = view.catalog().source();
        return server != null && server.mariaDb();
    }

    static boolean isPolled(CommitView view, TableName name) {
        return view.contents().definitions().polled().containsKey(name);
    }

    /** Null while the table has no copy, or a stale one, which is not that of the view's commit. */
    static @Nullable StoredTable current(CommitView view, TableName name) {
        TrackedTable tracked = view.contents().definitions().tables().get(name);
        return isPolled(view, name) || (tracked != null && tracked.live() != null)
                ? view.catalog().tables().get(name)
                : null;
    }

    /** The latest moment at which the table is known to have held all that the source had committed. */
    Instant asOf(TableName name) {
        return time.minusMillis((long) Math.ceil(1000 * view.lagSeconds(List.of(name))));
    }
}
