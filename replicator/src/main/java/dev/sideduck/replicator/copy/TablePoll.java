package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.apply.PollLedger;
import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.copy.CopyWorkers.Desk;
import dev.sideduck.replicator.inspect.SchemaInspector;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.tables.PolledTable;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.types.Charsets;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One poll of a table in cursor or full mode, from a single snapshot. */
final class TablePoll {
    private final PolledTable table;
    private final Selection selection;
    private final TableRule rule;
    private final long id;
    // The source was complete as of this moment when the poll was asked for.
    private final long began;
    private final Set<String> datesAsText;
    private volatile @Nullable CopyJob job;

    TablePoll(PolledTable table, Selection selection, long id, Set<String> datesAsText, long began) {
        this.began = began;
        this.table = table;
        this.selection = selection;
        this.rule = selection.ruleFor(table.name()).orElseThrow();
        this.id = id;
        this.datesAsText = datesAsText;
    }

    /** Null until there is a staging table. */
    @Nullable
    CopyJob job() {
        return job;
    }

    long id() {
        return id;
    }

    /** Returns whether the table still exists. */
    boolean run(
            Desk desk,
            CopyWorkers workers,
            Writer writer,
            Charsets charsets,
            ReplicationListener listener,
            long batchBytes)
            throws SQLException, IOException, InterruptedException {

        Connection source = desk.source().connection();
        SchemaInspector inspector = new SchemaInspector(source, desk.source().server());
        TableSchema schema = inspector.read(List.of(table.name())).get(table.name());
        if (schema == null) {
            writer.call(new WriterCommand.DropPolled(table.name()));
            return false;
        }
        StoredTable staging = writer.call(new WriterCommand.StagePoll(schema, id, datesAsText));
        CopyJob started = new CopyJob(id, schema, staging, false, 0);
        job = started;
        TableLayout layout = TableLayout.of(schema, staging, charsets);
        Optional<String> obstacle =
                rule.mode() == TableRule.Mode.CURSOR ? CursorColumn.obstacle(layout, rule.cursor()) : Optional.empty();

        Queries.execute(source, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
        PolledTable.Cursor cursor = null;
        String filter = "";
        boolean whole = true;
        if (rule.mode() == TableRule.Mode.CURSOR && obstacle.isEmpty()) {
            CursorColumn column = CursorColumn.of(layout, Objects.requireNonNull(rule.cursor()));
            PolledTable.Cursor before = usableCursor(staging);
            cursor = advance(column, before, source, workers, began);
            if (before != null
                    && began - table.fullAsOf() < rule.fullCopyInterval().toNanos()) {
                filter = column.changedRows(before);
                whole = false;
            }
        }
        ScanRange read = new StagingLoad(started, layout, desk.store(), listener, batchBytes)
                .readAll(desk.channel(), filter, () -> {});
        Queries.execute(source, "COMMIT");
        List<String> orderBy = selection.orderBy(staging.schema());
        if (whole && !orderBy.isEmpty()) {
            desk.store().tables().sort(layout, orderBy);
        }
        desk.store().commit();
        PollLedger.Poll poll = new PollLedger.Poll(
                schema,
                staging.withTextFacts(read.textFacts()),
                read.rows(),
                whole,
                began,
                cursor,
                obstacle.map(reason -> "each poll copies it in full, as " + reason)
                        .orElse(null));
        writer.call(new WriterCommand.FinishPoll(poll));
        return true;
    }

    /** The last poll's cursor, unless the table's columns or the choice of cursor have changed since. */
    private PolledTable.@Nullable Cursor usableCursor(StoredTable staging) {
        StoredTable stored = table.stored();
        PolledTable.Cursor cursor = table.cursor();
        boolean sameShape = stored != null
                && stored.schema().columns().equals(staging.schema().columns())
                && stored.schema().rowKey().equals(staging.schema().rowKey())
                && stored.datesAsText().equals(staging.datesAsText());
        return sameShape && cursor != null && cursor.column().equalsIgnoreCase(rule.cursor()) ? cursor : null;
    }

    private static PolledTable.Cursor advance(
            CursorColumn column,
            PolledTable.@Nullable Cursor before,
            Connection snapshot,
            CopyWorkers workers,
            long now)
            throws SQLException {
        BinlogStatus dirty = workers.borrow();
        try {
            Queries.execute(dirty.connection(), "SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
            return column.advance(before, snapshot, dirty.connection(), now);
        } finally {
            workers.giveBack(dirty);
        }
    }
}
