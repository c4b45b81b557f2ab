package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.rows.RowImage;
import dev.sideduck.replicator.rows.RowPairs;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.CascadeGraph.Edge;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parent keys whose foreign-key actions the source ran without logging them.
 *
 * <p>Deleted keys are gathered and acted on together. That is safe until a later event could bring one of them back,
 * since no child can refer to a key that is gone.
 */
final class Cascades {
    private static final String KEYS = "parent_keys";

    /** Old keys, followed by the new ones unless the rows were deleted. */
    private record Keys(Edge edge, RowBatch batch, boolean deleted) {}

    private final StoreConnection store;
    private final Workspace workspace;

    private final ChildActions actions;
    private final Charsets charsets;
    private final Map<Edge, Keys> deleted = new LinkedHashMap<>();
    private final Map<Edge, KeyRange> deletedRanges = new HashMap<>();
    private FileOffset after = new FileOffset("", 0);

    Cascades(StoreConnection store, Workspace workspace, ChildActions actions, Charsets charsets) {
        this.store = store;
        this.workspace = workspace;

        this.actions = actions;
        this.charsets = charsets;
    }

    /** Runs {@code addRows} for an event, with the actions that must come before and after it. */
    void around(RowsEvent event, TrackedTable table, FileOffset transactionStart, Runnable addRows) {
        List<Edge> edges = workspace.cascades().from(table.name());
        TableSchema schema = table.currentSchema();
        if (!deleted.isEmpty()
                && (!event.checksForeignKeys()
                        || (!edges.isEmpty() && event.kind() == RowsEvent.Kind.INSERT && mayBringBack(event, edges))
                        || (schema != null
                                && !schema.foreignKeys().isEmpty()
                                && schema.rowKey().isEmpty()))) {
            settle();
        }
        if (edges.isEmpty() || !event.hidesCascades()) {
            addRows.run();
            return;
        }
        List<Keys> moved = new ArrayList<>();
        for (Edge edge : edges) {
            read(event, schema, edge, moved);
        }
        if (!moved.isEmpty()) {
            settle();
        }
        after = transactionStart;
        addRows.run();
        moved.forEach(this::act);

        if (!deleted.isEmpty()
                && (actions.needPrompt(edges)
                        || !workspace.cascades().reach(edges).stream().allMatch(this::refersToUniqueKey))) {
            settle();
        }
    }

    /** Whether an insert may bring back a gathered key, or the key of a row that their actions will delete. */
    private boolean mayBringBack(RowsEvent insert, List<Edge> edges) {
        if (workspace.cascades().reach(List.copyOf(deleted.keySet())).stream()
                .anyMatch(edge -> edge.child().equals(insert.table().name()))) {
            return true;
        }
        List<KeyRange> ranges =
                edges.stream().map(deletedRanges::get).filter(Objects::nonNull).toList();
        if (ranges.isEmpty()) {
            return false;
        }
        try {
            RowPairs rows = new RowPairs(insert.table().formats()).open(insert);
            while (rows.next()) {
                if (ranges.stream().anyMatch(range -> range.mayHold(rows.after()))) {
                    return true;
                }
            }
            return false;
        } catch (UndecodableException | IndexOutOfBoundsException unreadable) {
            return true;
        }
    }

    /** If not, another parent row may still have the deleted key, and new children may refer to it. */
    private boolean refersToUniqueKey(Edge edge) {
        return workspace
                .schema(edge.key().parent())
                .filter(parent -> parent.isUnique(edge.key().parentColumns()))
                .isPresent();
    }

    private void read(RowsEvent event, @Nullable TableSchema schema, Edge edge, List<Keys> moved) {
        boolean deletes = event.kind() == RowsEvent.Kind.DELETE;
        // The rows of a table that is left out may not fit its definition.
        boolean uninspected = schema == null || workspace.isLeftOut(edge.key().parent());
        try {
            if (deletes && !edge.action(true).changesChild()) {
                return;
            }
            CellFormat[] formats = event.table().formats();
            List<LayoutColumn> columns = uninspected
                    ? inferredColumns(event, edge, formats)
                    : referencedColumns(Objects.requireNonNull(schema), edge, formats);
            if (columns.isEmpty()) {
                return;
            }
            RowPairs rows = new RowPairs(formats).open(event);
            while (rows.next()) {
                if (deletes) {
                    append(
                            deleted.computeIfAbsent(edge, key -> new Keys(edge, new RowBatch(columns), true))
                                    .batch(),
                            columns,
                            List.of(rows.before()));
                    deletedRanges
                            .computeIfAbsent(edge, key -> new KeyRange(columns))
                            .add(rows.before());
                } else if (!rows.keepsValues(columns)) {
                    RowBatch batch = new RowBatch(
                            Stream.concat(columns.stream(), columns.stream()).toList());
                    append(batch, columns, List.of(rows.before(), rows.after()));
                    moved.add(new Keys(edge, batch, false));
                }
            }
        } catch (UndecodableException | IndexOutOfBoundsException e) {
            if (edge.action(deletes).changesChild() || uninspected) {
                deleted.remove(edge);
                actions.copyDescendants(
                        List.of(edge), "the changed keys of " + edge.key().parent() + " could not be read");
            }
        }
    }

    private List<LayoutColumn> referencedColumns(TableSchema parent, Edge edge, CellFormat[] formats) {
        List<LayoutColumn> columns = edge.key().parentColumns().stream()
                .map(name -> TableLayout.column(
                        parent,
                        parent.column(name).orElseThrow(() -> new UndecodableException("it has no column " + name)),
                        false,
                        charsets))
                .toList();
        TableLayout.check(parent, columns, formats);
        return columns;
    }

    private List<LayoutColumn> inferredColumns(RowsEvent event, Edge edge, CellFormat[] formats) {
        TableSchema child = Objects.requireNonNull(
                Objects.requireNonNull(workspace.table(edge.child())).lastSchema());
        return new UninspectedParent(
                        event, formats, charsets, workspace.server().mariaDb())
                .keyColumns(child, edge.key());
    }

    private static void append(RowBatch batch, List<LayoutColumn> columns, List<RowImage> images) {
        RowImage before = images.get(0);
        if (!before.hasAll(columns)) {
            throw new UndecodableException("a referenced column was not logged");
        }
        int next = 0;
        for (RowImage image : images) {
            for (LayoutColumn column : columns) {
                (image.has(column.sourceIndex()) ? image : before).decode(column, batch.column(next++));
            }
        }
        batch.endRow();
    }

    /** Runs the actions for the keys gathered so far. */
    void settle() {
        List<Keys> gathered = List.copyOf(deleted.values());
        discard();
        gathered.forEach(this::act);
    }

    private void act(Keys keys) {
        if (!keys.edge().action(keys.deleted()).changesChild()) {
            return;
        }

        int width = keys.edge().key().columns().size();
        String newKey = keys.deleted() ? ChildActions.NO_KEY : asText(keys.batch(), width, 2 * width);
        NeedsCopyException.blamingRun(
                keys.edge().child(),
                () -> store.stash(
                        KEYS,
                        "SELECT " + asText(keys.batch(), 0, width) + " AS old, " + newKey + " AS new FROM b",
                        keys.batch()));
        actions.propagate(keys.edge(), KEYS, keys.deleted(), after);
    }

    private static String asText(RowBatch batch, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> "CAST(" + batch.stored(i) + " AS VARCHAR)")
                .collect(Collectors.joining(", ", "[", "]"));
    }

    void discard() {
        deleted.clear();
        deletedRanges.clear();
    }
}
