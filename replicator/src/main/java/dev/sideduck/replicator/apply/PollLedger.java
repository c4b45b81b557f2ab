package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.store.CollationKeys;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import dev.sideduck.replicator.tables.PolledTable;
import dev.sideduck.replicator.types.Charsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The writer's side of the tables in cursor and full mode. Each poll fills a staging table, which is swapped or merged in. */
public final class PollLedger {
    private static final String CHANGED = "polled_changes";

    /**
     * What a poll read.
     *
     * @param staging with the facts about its text that still hold
     * @param whole whether it is the whole table, or only rows that may have changed
     */
    public record Poll(
            TableSchema source,
            StoredTable staging,
            long rows,
            boolean whole,
            long began,
            PolledTable.@Nullable Cursor cursor,
            @Nullable String note) {}

    private final StoreConnection store;
    private final Workspace workspace;
    private final StoredTables tables;
    private final LiveTables live;
    private final DriftLog drifts;
    private final Charsets charsets;

    PollLedger(
            StoreConnection store,
            Workspace workspace,
            StoredTables tables,
            LiveTables live,
            DriftLog drifts,
            Charsets charsets) {
        this.store = store;
        this.workspace = workspace;
        this.tables = tables;
        this.live = live;
        this.drifts = drifts;
        this.charsets = charsets;
    }

    /** Tracks the polled tables among these, and drops those that the source no longer has. */
    void list(Set<TableName> onSource, long now) {
        onSource.stream()
                .filter(name ->
                        workspace.selection().polls(name) && !workspace.polled().containsKey(name))
                .forEach(name -> workspace.editPolled().put(name, PolledTable.wanted(name, now)));
        List.copyOf(workspace.polled().keySet()).stream()
                .filter(name -> !onSource.contains(name))
                .forEach(this::drop);
    }

    /** Drops the tables that are no longer polled, and the copies that hold a column which is now excluded. */
    void resume() {
        for (PolledTable table : List.copyOf(workspace.polled().values())) {
            StoredTable stored = table.stored();
            if (!workspace.selection().polls(table.name())) {
                drop(table.name());
            } else if (stored != null && !workspace.project(stored.schema()).equals(stored.schema())) {
                live.withdraw(stored);
                workspace.editPolled().put(table.name(), table.dueInFull(null));
            } else if (table.stopped()) {
                // The settings that made it fail may have changed.
                resync(table.name());
            }
        }
    }

    void drop(TableName name) {
        PolledTable table = workspace.editPolled().remove(name);
        if (table != null) {
            live.drop(name, table.stored());
            drifts.dropped(name);
        }
    }

    /** Has the table's next poll come at once and copy it in full. */
    void resync(TableName name) {
        workspace.editPolled().computeIfPresent(name, (key, table) -> table.dueInFull(table.stored()));
    }

    /** Creates the staging table for a poll. */
    StoredTable stage(TableSchema source, long id, Set<String> datesAsText) {
        PolledTable table = Objects.requireNonNull(workspace.polled().get(source.name()));
        if (table.stored() != null) {
            List<String> known = new ArrayList<>(table.sourceColumns());
            workspace.drifts().stream()
                    .filter(drift -> drift.table().equals(source.name()))
                    .forEach(drift -> known.add(drift.column()));
            drifts.reread(source, known);
        }
        StoredTable staging = tables.describe(source, StoredTables.stagingName(source.name(), id), datesAsText);
        tables.create(source, staging);
        return staging;
    }

    void fail(TableName name, String note, boolean stops, @Nullable StoredTable staging) {
        tables.drop(staging);
        workspace.editPolled().computeIfPresent(name, (key, table) -> table.failed(note, stops));
    }

    void finish(Poll poll) {
        TableName name = poll.source().name();
        PolledTable table = workspace.polled().get(name);
        if (table == null) {
            tables.drop(poll.staging());
            return;
        }
        StoredTable stored = poll.whole()
                ? live.replace(table.stored(), poll.staging(), poll.rows())
                : merge(Objects.requireNonNull(table.stored()), poll);
        List<String> columns =
                poll.source().columns().stream().map(Column::name).toList();
        workspace
                .editPolled()
                .put(
                        name,
                        new PolledTable(
                                name,
                                stored,
                                columns,
                                poll.began(),
                                poll.whole() ? poll.began() : table.fullAsOf(),
                                poll.cursor(),
                                table.copies() + (poll.whole() ? 1 : 0),
                                poll.note(),
                                false));
    }

    // Most rows were read before. Only those that differ are written, so that an idle table keeps its cached results.
    private StoredTable merge(StoredTable stored, Poll poll) {
        TableLayout layout = TableLayout.of(poll.source(), stored, charsets);
        TableRows rows = new TableRows(store, layout);
        String sameKey = layout.key().stream()
                .map(column -> CollationKeys.lenient(column.definition(), "t." + column.sqlName()) + " = "
                        + CollationKeys.lenient(column.definition(), "n." + column.sqlName()))
                .collect(Collectors.joining(" AND "));
        String read = poll.staging().sqlName();
        TableRows.Stash changed = poll.rows() == 0
                ? null
                : rows.stash(
                        CHANGED,
                        "FROM " + read + " EXCEPT ALL SELECT t.* FROM " + stored.sqlName() + " t SEMI JOIN " + read
                                + " n ON " + sameKey,
                        null);
        tables.drop(poll.staging());
        return changed == null || changed.rows() == 0
                ? stored
                : live.writePolled(
                        stored,
                        new ChangeSet.Rows(
                                layout,
                                ChangeSet.Cause.POLL,
                                Removal.Matching.any("(" + changed.select() + ") n", sameKey),
                                List.of(new Addition.Selected(
                                        changed.select(), poll.staging().textFacts()))));
    }
}
