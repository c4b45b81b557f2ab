package dev.sideduck.replicator.verify;

import dev.sideduck.replicator.apply.ChangeRecorder;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.copy.ScanRange;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.CommitBarrier;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import java.io.IOException;
import java.sql.SQLException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads suspect rows from the source again, while changes are recorded, so that they can be judged and repaired exactly. */
final class Recheck {
    static final String SUSPECTS = "verify_suspects";

    // Keeps a statement far below the source's limits on packets and on memory for ranges.
    private static final int KEY_BYTES_PER_LOOKUP = 400_000;
    private static final int KEYS_PER_LOOKUP = 1000;
    // With more, joining them to each batch costs more than keeping the batch.
    private static final int MOST_SUSPECTS_TO_FILTER = 100_000;

    /**
     * One round's findings. What is still suspect is in {@link #SUSPECTS} afterwards.
     *
     * @param differences what was repaired, or if the round did not repair, what differs
     */
    record Round(Differences differences, long suspects) {}

    private final Attempt attempt;
    private final StoreConnection store;
    private final TableLayout layout;
    private final RowDigest digest;

    Recheck(Attempt attempt, StoreConnection store) {
        this.attempt = attempt;
        this.store = store;
        this.layout = attempt.layout();
        this.digest = new RowDigest(layout);
    }

    /** Repaired rows stay suspects, so that the next round confirms the repair. */
    Round run(long suspects, boolean repair) throws SQLException, IOException, InterruptedException {
        ChangeRecorder.Ticket ticket = ChangeRecorder.Ticket.issue();
        try {
            FileOffset end = readWhileRecording(ticket, suspects);
            requireRecording(ticket, end);
            store.execute("BEGIN");
            Reconciliation reconciliation = new Reconciliation(store, layout, ticket, attempt.bufferBytes());
            Differences found = reconciliation.compare();
            long left = store.stash(SUSPECTS, reconciliation.suspects(repair));
            reconciliation.dropTables();
            store.execute("COMMIT");
            requireRecording(ticket, null);
            if (repair && found.total() > 0) {
                found = attempt.onWriter(
                                null,
                                new WriterCommand.Repair<>(
                                        ticket, (writing, replace) -> repair(writing, replace, ticket)))
                        .orElseThrow(Interruption::redefined);
            }
            return new Round(found, left);
        } finally {
            attempt.onWriterLater(new WriterCommand.StopRecording(ticket));
        }
    }

    /** Returns an offset that nothing read lies beyond. */
    private FileOffset readWhileRecording(ChangeRecorder.Ticket ticket, long suspects)
            throws SQLException, IOException, InterruptedException {
        BinlogStatus source = attempt.source();
        Position start = attempt.onWriter(null, new WriterCommand.StartRecording(ticket, attempt.table(), false))
                .orElseThrow(Interruption::redefined);
        store.tables().create(layout.in(ticket.rowsTable()));
        store.execute("CREATE TABLE " + ticket.keysTable() + " AS SELECT *, row_number() OVER (ORDER BY "
                + digest.names() + ") - 1 AS number FROM " + SUSPECTS + " ORDER BY number");
        new CommitBarrier(source).await(start.at(), start.gtids());
        if (ScanRange.canSeek(layout)) {
            lookUp(ticket, suspects);
        } else if (suspects <= MOST_SUSPECTS_TO_FILTER) {
            attempt.rows().scan(batch -> keep(batch, ticket, ticket.keysTable()));
        } else {
            attempt.rows().scan(new TableRows(store, layout.in(ticket.rowsTable()))::insert);
        }
        return source.end();
    }

    private void lookUp(ChangeRecorder.Ticket ticket, long suspects)
            throws SQLException, IOException, InterruptedException {
        long longestKey = store.query(
                        "SELECT max(strlen(" + digest.shownKey() + ")) FROM " + SUSPECTS, row -> row.getLong(1))
                .get(0);
        long size = Math.max(
                1,
                Math.min(
                        KEYS_PER_LOOKUP,
                        KEY_BYTES_PER_LOOKUP / (longestKey + 64L * layout.key().size())));
        for (long first = 0; first < suspects; first += size) {
            String page = "(FROM " + ticket.keysTable() + " WHERE number >= " + first + " AND number < "
                    + (first + size) + ")";
            attempt.rows().lookUp(KeyLookup.of(store, layout, page), batch -> keep(batch, ticket, page));
        }
    }

    private void keep(RowBatch batch, ChangeRecorder.Ticket ticket, String identities) {
        new TableRows(store, layout.in(ticket.rowsTable()))
                .insert("SELECT t.* FROM " + digest.among(digest.relation(batch), identities), batch);
    }

    private void requireRecording(ChangeRecorder.Ticket ticket, @Nullable FileOffset after)
            throws InterruptedException {
        if (!attempt.onWriter(after, new WriterCommand.CheckRecording(ticket))) {
            throw Interruption.redefined();
        }
    }

    // On the writer, which has moved on since the comparison, so it compares again at its own position.
    private Differences repair(
            StoreConnection writing, BiConsumer<Removal, Addition> replace, ChangeRecorder.Ticket ticket) {
        Reconciliation reconciliation = new Reconciliation(writing, attempt.layout(), ticket, attempt.bufferBytes());
        Differences found = reconciliation.compare();
        if (found.total() > 0) {
            reconciliation.repair(replace);
        }
        reconciliation.dropTables();
        return found;
    }
}
