package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.replicator.apply.CascadeGraph.Edge;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.rows.NotRepeatableException;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.Recopy;
import dev.sideduck.replicator.store.Spool;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TrackedTable;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.List;
import java.util.Objects;

/**
 * Repeats foreign-key actions on child tables, to any depth. Keys are passed as the name of a relation with the columns
 * {@code old} and {@code new}, both lists of text, so that the spool can hold keys of any type.
 */
final class ChildActions {
    /** The new key of a deleted row. */
    static final String NO_KEY = "NULL::VARCHAR[]";

    private interface Next {
        void propagate(Edge edge, String keys, boolean deleted);
    }

    private final StoreConnection store;
    private final Workspace workspace;
    private final LiveTables live;
    private final Spool spool;
    private final Histories histories;
    private final Watch watch;
    private int depth;

    ChildActions(
            StoreConnection store,
            Workspace workspace,
            LiveTables live,
            Spool spool,
            Histories histories,
            Watch watch) {
        this.store = store;
        this.workspace = workspace;
        this.live = live;
        this.spool = spool;
        this.watch = watch;
        this.histories = histories;
    }

    void propagate(Edge edge, String keys, boolean deleted, FileOffset transactionStart) {
        TrackedTable child = Objects.requireNonNull(workspace.table(edge.child()));
        if (child.live() != null) {
            String watcher = watch.spoolOwner(child.name());
            if (watcher != null) {
                spool.addCascade(
                        watcher, transactionStart, child.name(), edge.key().name(), keys);
            }
            NeedsCopyException.blamingRun(
                    child.name(),
                    () -> act(
                            live.writer(child),
                            edge,
                            keys,
                            deleted,
                            histories.isKept(child.name()),
                            (next, nextKeys, gone) -> propagate(next, nextKeys, gone, transactionStart)));
            return;
        }
        // Without the child's rows, the keys of the next level are unknown. Replay finds them for the child's own
        // loops.
        List<Edge> further = workspace.cascades().after(edge, deletesRows(edge, deleted));
        Recopy recopy = child.recopy();
        if (child.currentSchema() != null) {
            histories.mark(child.name(), "gap", "a foreign-key action ran while it was being copied");
        }
        if (recopy != null && recopy.staging() != null) {
            if (!recopy.exact() && (!deleted || further.stream().anyMatch(Edge::isLoop))) {
                workspace.renew(child.name(), new NotRepeatableException("a foreign-key action ran"));
            } else {
                spool.addCascade(
                        Spool.ofCopy(recopy.id()),
                        transactionStart,
                        child.name(),
                        edge.key().name(),
                        keys);
            }
        }
        if (!further.isEmpty()) {
            List<Edge> others = workspace.cascades().from(child.name()).stream()
                    .filter(next -> !next.isLoop()
                            && (further.contains(next) || further.stream().anyMatch(Edge::isLoop)))
                    .toList();
            strand(
                    others,
                    "a foreign-key action passed through " + child.name() + ", of which there is no current copy");
        }
    }

    /** Repeats a spooled action on a new copy. */
    void replay(TableWriter copy, Spool.Cascade cascade) {
        ForeignKey key = copy.layout().source().foreignKeys().stream()
                .filter(candidate -> candidate.name().equals(cascade.foreignKey()))
                .findFirst()
                .orElseThrow(() -> new UndecodableException("a foreign key changed during the copy"));
        copy.flush();
        replay(
                copy,
                new Edge(copy.layout().source().name(), key),
                cascade.keys(),
                store.count(cascade.keys() + " WHERE new IS NOT NULL") == 0);
    }

    private void replay(TableWriter copy, Edge edge, String keys, boolean deleted) {
        act(copy, edge, keys, deleted, false, (next, nextKeys, gone) -> {
            if (next.isLoop()) {
                replay(copy, next, nextKeys, gone);
            }
        });
    }

    private void act(TableWriter child, Edge edge, String keys, boolean deleted, boolean keepsHistory, Next next) {
        ChildRows rows =
                new ChildRows(store, child, edge.key(), keys, edge.action(deleted), deletesRows(edge, deleted));
        List<Edge> further = workspace.cascades().after(edge, rows.areDeleted());
        String prefix = "child_keys_" + depth + "_";
        List<Edge> known = further.stream()
                .filter(other -> rows.haveColumns(other.key().parentColumns()))
                .toList();
        for (int i = 0; i < known.size(); i++) {
            rows.stashKeys(prefix + i, known.get(i).key().parentColumns());
        }
        if (keepsHistory) {
            rows.describe((operation, select) -> histories.record(child.layout(), operation, select));
        }
        if (rows.change() == 0) {
            return;
        }
        strand(
                further.stream().filter(other -> !known.contains(other)).toList(),
                "a foreign-key action passed through an excluded column of " + edge.child());
        depth++;
        try {
            for (int i = 0; i < known.size(); i++) {
                next.propagate(known.get(i), prefix + i, rows.areDeleted());
            }
        } finally {
            depth--;
        }
    }

    private static boolean deletesRows(Edge edge, boolean parentDeleted) {
        return parentDeleted && edge.key().onDelete() == ForeignKey.Action.CASCADE;
    }

    /** Asks for new copies of all the tables that these edges can reach. */
    void strand(List<Edge> edges, String reason) {
        for (Edge edge : workspace.cascades().reach(edges)) {
            if (workspace.selection().includes(edge.child())) {
                workspace.copyAgain(edge.child(), new UndecodableException(reason));
            }
        }
    }

    /** Whether a table that these edges can reach must know in which transaction each action happened. */
    boolean needPrompt(List<Edge> edges) {
        return workspace.cascades().reach(edges).stream().anyMatch(edge -> {
            Recopy recopy =
                    Objects.requireNonNull(workspace.table(edge.child())).recopy();
            return histories.isKept(edge.child()) || (recopy != null && recopy.exact());
        });
    }
}
