package dev.sideduck.replicator.compact;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.PathColumn;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.apply.ChangeRecorder;
import dev.sideduck.replicator.apply.FinishedCopy;
import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.Charsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a live table anew from its own rows. The writer goes on changing the old one, and in the end repeats those
 * changes on the new one and swaps the two. The source is not read.
 */
public final class Rewriter implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Rewriter.class);

    /** Unless it is done, the table is as it was. */
    enum Outcome {
        DONE,
        /** Something came between, such as DDL or a verification. */
        OVERTAKEN,
        FAILED
    }

    private final Database database;
    private final Writer writer;
    private final Selection selection;
    private final Charsets charsets;
    private final boolean mariaDb;
    private volatile @Nullable StoreConnection working;
    private volatile boolean closed;

    public Rewriter(Database database, Writer writer, Selection selection, Charsets charsets, boolean mariaDb) {
        this.database = database;
        this.writer = writer;
        this.selection = selection;
        this.charsets = charsets;
        this.mariaDb = mariaDb;
    }

    /** The columns that the settings have a table sorted by; none if it is left to its key. */
    List<String> orderBy(StoredTable table) {
        return selection.orderBy(table.schema());
    }

    boolean lacksKeyToSort(StoredTable table) {
        return table.schema().rowKey().isEmpty()
                && selection
                        .ruleFor(table.schema().name())
                        .filter(rule -> !rule.orderBy().isEmpty())
                        .isPresent();
    }

    /** Returns whether the table was rewritten. */
    public boolean rewrite(TrackedTable table, boolean sorted) throws InterruptedException {
        return attempt(table, sorted, List.of()) == Outcome.DONE;
    }

    synchronized Outcome attempt(TrackedTable table, boolean sorted, List<PathColumn> morePaths)
            throws InterruptedException {
        ChangeRecorder.Ticket ticket = ChangeRecorder.Ticket.issue();
        if (writer.call(new WriterCommand.StartRecording(ticket, table, true)).isEmpty()) {
            return Outcome.OVERTAKEN;
        }
        StoredTable stored = Objects.requireNonNull(table.live());
        List<String> order = sorted ? sortColumns(stored) : List.of();
        FinishedCopy copy = copyOrNull(table, ticket, order, morePaths);
        String sortedBy = order.isEmpty() ? stored.sortedBy() : isInKey(stored, order.get(0)) ? null : order.get(0);
        boolean swapped = writer.call(new WriterCommand.FinishRewrite(ticket, stored, copy, sortedBy));
        return swapped ? Outcome.DONE : copy == null ? Outcome.FAILED : Outcome.OVERTAKEN;
    }

    private List<String> sortColumns(StoredTable table) {
        List<String> chosen = orderBy(table);
        return chosen.isEmpty()
                ? Wear.sortColumn(table.schema()).map(Column::name).stream().toList()
                : chosen;
    }

    private static boolean isInKey(StoredTable table, String column) {
        return table.schema().rowKey().stream()
                .flatMap(key -> key.parts().stream())
                .anyMatch(part -> column.equalsIgnoreCase(part.column()));
    }

    private @Nullable FinishedCopy copyOrNull(
            TrackedTable table, ChangeRecorder.Ticket ticket, List<String> order, List<PathColumn> morePaths) {
        try (StoreConnection store = database.connect().transactional()) {
            working = store;
            return closed ? null : copy(store, table, ticket, order, morePaths);
        } catch (StoreException e) {
            if (!closed) {
                // DuckDB's message may quote a value.
                log.warn("Rewriting {} failed ({}), which changes no answer", table.name(), e.fault());
            }
            return null;
        }
    }

    private FinishedCopy copy(
            StoreConnection store,
            TrackedTable table,
            ChangeRecorder.Ticket ticket,
            List<String> order,
            List<PathColumn> morePaths) {
        StoredTable stored = Objects.requireNonNull(table.live());
        store.execute("SET SESSION operator_memory_limit = '" + database.memoryBytes() / 4 + "B'");
        FileOffset at = new Metadata(store)
                .loadCheckpoint(mariaDb)
                .orElseThrow()
                .position()
                .at();
        if (!(order.isEmpty() && morePaths.isEmpty()) && store.tables().canSort(stored.storedName())) {
            store.tables()
                    .rewrite(
                            TableLayout.of(stored.schema(), stored, charsets),
                            ticket.besides(stored),
                            order,
                            morePaths);
        } else {
            store.tables().copy(stored.storedName(), ticket.besides(stored));
        }
        long rows = store.count(DuckSql.table(ticket.besides(stored)));
        store.commit();
        return new FinishedCopy(table.name(), ticket.id(), rows, stored.textFacts(), at);
    }

    /** Interrupts a rewrite. Safe from any thread. */
    @Override
    public void close() {
        closed = true;
        StoreConnection store = working;
        if (store != null) {
            store.close();
        }
    }
}
