package dev.sideduck.replicator.compact;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.apply.ChangeRecorder;
import dev.sideduck.replicator.apply.FinishedCopy;
import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.tables.TrackedTable;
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

    private final Database database;
    private final Writer writer;
    private final boolean mariaDb;
    private volatile @Nullable StoreConnection working;
    private volatile boolean closed;

    public Rewriter(Database database, Writer writer, boolean mariaDb) {
        this.database = database;
        this.writer = writer;
        this.mariaDb = mariaDb;
    }

    /** False if something came between, such as DDL or a verification. The table is then as it was. */
    public synchronized boolean rewrite(TrackedTable table, boolean inKeyOrder) throws InterruptedException {
        ChangeRecorder.Ticket ticket = ChangeRecorder.Ticket.issue();
        if (!writer.call(null, (ledger, at) -> ledger.recorder().startIfFree(ticket, table))) {
            return false;
        }
        FinishedCopy copy = copyOrNull(table, ticket, inKeyOrder);
        return writer.call(null, (ledger, at) -> {
            boolean swapped = copy != null && ledger.swapIn(ticket, copy);
            ledger.recorder().store().tables().drop(ticket.besides(Objects.requireNonNull(table.live())));
            ledger.recorder().stop(ticket);
            return swapped;
        });
    }

    private @Nullable FinishedCopy copyOrNull(TrackedTable table, ChangeRecorder.Ticket ticket, boolean inKeyOrder) {
        try (StoreConnection store = database.connect().transactional()) {
            working = store;
            return closed ? null : copy(store, table, ticket, inKeyOrder);
        } catch (StoreException e) {
            if (!closed) {
                // DuckDB's message may quote a value.
                log.warn("Rewriting {} failed ({}), which changes no answer", table.name(), e.fault());
            }
            return null;
        }
    }

    private FinishedCopy copy(
            StoreConnection store, TrackedTable table, ChangeRecorder.Ticket ticket, boolean inKeyOrder) {
        StoredTable stored = Objects.requireNonNull(table.live());
        store.execute("SET SESSION operator_memory_limit = '" + database.memoryBytes() / 4 + "B'");
        FileOffset at = new Metadata(store)
                .loadCheckpoint(mariaDb)
                .orElseThrow()
                .position()
                .at();
        String order = Wear.sortColumn(stored.schema())
                .filter(column -> inKeyOrder && store.tables().canSort(stored.storedName()))
                .map(Column::name)
                .orElse(null);
        store.tables().copy(stored.storedName(), ticket.besides(stored), order);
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
