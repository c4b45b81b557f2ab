package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.RowExpressions;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.change.ChangeConsumer;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.Spool;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.CascadeGraph;
import dev.sideduck.replicator.tables.CascadeGraph.Edge;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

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
    private final ChangeConsumer consumers;
    private final ChangeRecorder recorder;
    private final RowExpressions expressions;
    private int depth;

    ChildActions(
            StoreConnection store,
            Workspace workspace,
            LiveTables live,
            Spool spool,
            ChangeConsumer consumers,
            ChangeRecorder recorder,
            RowExpressions expressions) {
        this.expressions = expressions;
        this.store = store;
        this.workspace = workspace;
        this.live = live;
        this.spool = spool;
        this.recorder = recorder;
        this.consumers = consumers;
    }

    void propagate(Edge edge, String keys, boolean deleted, FileOffset transactionStart) {
        TrackedTable child = Objects.requireNonNull(workspace.table(edge.child()));
        CascadeGraph.Firing firing = new CascadeGraph.Firing(edge, deleted);
        CopyAttempt attempt = child.attempt();
        if (attempt != null && attempt.staging() != null) {
            // Repeating a delete on newer rows is harmless. Repeating a change of key, or the levels of a loop, is not.
            if (!attempt.exact()
                    && (!deleted
                            || workspace.cascades().downstream(firing).stream()
                                    .anyMatch(next -> next.child().equals(child.name())))) {
                workspace.copies().retry(child, CopyCause.needingSnapshot("a foreign-key action ran"));
            } else {
                spool.addCascade(
                        Spool.ofCopy(attempt.group()),
                        transactionStart,
                        child.name(),
                        edge.key().name(),
                        keys);
            }
        }
        if (child.live() == null) {
            passThrough(child, firing);
            return;
        }
        workspace.noteRewrite(child.name(), false);
        String recording = recorder.spoolOwner(child.name());
        if (recording != null) {
            spool.addCascade(
                    recording, transactionStart, child.name(), edge.key().name(), keys);
        }
        NeedsCopyException.blamingRun(
                child.name(),
                () -> act(
                        live.open(child),
                        edge,
                        keys,
                        deleted,
                        (next, nextKeys, gone) -> propagate(next, nextKeys, gone, transactionStart)));
    }

    /** Without the child's rows, the keys of the next level are unknown. Replay finds them among the tables of one snapshot. */
    private void passThrough(TrackedTable child, CascadeGraph.Firing firing) {
        TableName name = child.name();
        Set<TableName> together = workspace.copies().copiedWith(name);
        Set<TableName> reached = workspace.cascades().downstream(firing).stream()
                .map(Edge::child)
                .collect(Collectors.toCollection(TreeSet::new));
        reached.add(name);
        reached.stream()
                .filter(table ->
                        together.contains(table) && workspace.schema(table).isPresent())
                .forEach(table -> consumers.accept(
                        new ChangeSet.Missed(table, "a foreign-key action ran while it was being copied")));
        if (together.containsAll(reached)) {
            return;
        }
        CopyCause cause =
                CopyCause.of("a foreign-key action passed through " + name + ", of which there is no current copy");
        boolean allCopied = reached.stream()
                .allMatch(table -> !(workspace.table(table) instanceof TrackedTable.Parent)
                        && workspace.selection().includes(table));
        if (allCopied && (together.size() > 1 || workspace.cascades().isOnCycle(name))) {
            // Each would otherwise wait for the other's copy for as long as the deletes go on.
            workspace.copies().copyTogether(reached, cause);
        } else {
            reached.stream()
                    .filter(table -> !table.equals(name) || workspace.cascades().isOnCycle(name))
                    .forEach(table -> copyIfSelected(table, cause));
        }
    }

    /** Repeats a spooled action on new copies that share a snapshot. */
    void replay(Map<TableName, TableWriter> copies, Spool.Cascade cascade) {
        ForeignKey key = Objects.requireNonNull(copies.get(cascade.table())).layout().source().foreignKeys().stream()
                .filter(candidate -> candidate.name().equals(cascade.foreignKey()))
                .findFirst()
                .orElseThrow(() -> new UndecodableException("a foreign key changed during the copy"));
        copies.values().forEach(TableWriter::flush);
        replay(
                copies,
                new Edge(cascade.table(), key),
                cascade.keys(),
                store.count(cascade.keys() + " WHERE new IS NOT NULL") == 0);
    }

    private void replay(Map<TableName, TableWriter> copies, Edge edge, String keys, boolean deleted) {
        TableWriter copy = copies.get(edge.child());
        if (copy != null) {
            act(copy, edge, keys, deleted, (next, nextKeys, gone) -> replay(copies, next, nextKeys, gone));
        }
    }

    private void act(TableWriter child, Edge edge, String keys, boolean deleted, Next next) {
        ChildRows rows = new ChildRows(
                store,
                child,
                edge.key(),
                keys,
                edge.action(deleted),
                new CascadeGraph.Firing(edge, deleted).deletesRows(),
                column -> generate(edge.child(), column));
        List<Edge> further = workspace.cascades().after(edge, rows.areDeleted());
        String prefix = "child_keys_" + depth + "_";
        List<Edge> known = further.stream()
                .filter(other -> rows.haveColumns(other.key().parentColumns()))
                .toList();
        for (int i = 0; i < known.size(); i++) {
            rows.stashKeys(prefix + i, known.get(i).key().parentColumns());
        }

        if (rows.change() == 0) {
            return;
        }
        copyDescendants(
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

    private Optional<String> generate(TableName table, Column column) {
        StoredTable stored = Objects.requireNonNull(workspace.table(table)).currentColumns();
        return stored != null && column.defaultValue() instanceof ColumnDefault.Generated generated
                ? generated.expression().flatMap(sql -> expressions.value(workspace.server(), stored, sql, column))
                : Optional.empty();
    }

    /** Asks for new copies of all the tables that these edges can reach. */
    void copyDescendants(List<Edge> edges, String reason) {
        workspace.cascades().reach(edges).forEach(edge -> copyIfSelected(edge.child(), CopyCause.of(reason)));
    }

    private void copyIfSelected(TableName table, CopyCause cause) {
        if (workspace.selection().includes(table) && !workspace.isLeftOut(table)) {
            workspace.copies().copyAgain(table, cause);
        }
    }

    /** Whether a table that these edges can reach must know in which transaction each action happened. */
    boolean needPrompt(List<Edge> edges) {
        return workspace.cascades().reach(edges).stream().anyMatch(edge -> {
            CopyAttempt attempt =
                    Objects.requireNonNull(workspace.table(edge.child())).attempt();
            return consumers.needsEachTransaction(edge.child()) || (attempt != null && attempt.exact());
        });
    }
}
