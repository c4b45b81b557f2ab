package dev.sideduck.replicator.copy;

import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.source.PacketChannel;
import dev.sideduck.replicator.store.CopyProgress;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/** Moves scanned rows into a staging table, a batch at a time. */
final class StagingLoad {

    private static final int ROWS_PER_COMMIT = 4 * RowBatch.ROW_GROUP;
    private static final long BYTES_PER_COMMIT = 128L << 20;

    private static final int BYTES_PER_MEASURE = 16 << 10;
    // Divides the rows of a row group.
    private static final int ROWS_PER_MEASURE = 64;
    // Bounds how long the source must keep one read view open.
    private static final int ROWS_PER_SELECT = 2 * ROWS_PER_COMMIT;

    /** Told when the first row, or the end, has arrived. */
    interface Started {
        void run() throws SQLException, InterruptedException;
    }

    private final CopyJob job;
    private final TableLayout layout;
    private final StoreConnection store;
    private final ReplicationListener listener;
    private final long batchBytes;
    private final List<RowBatch> batches;
    private RowBatch batch;
    private final Set<TextFact> textFacts;
    private long uncommittedRows;
    private long uncommittedBytes;
    private long unmeasuredBytes;

    StagingLoad(CopyJob job, TableLayout layout, StoreConnection store, ReplicationListener listener, long batchBytes) {
        this.job = job;
        this.layout = layout;
        this.store = store;
        this.listener = listener;
        this.batchBytes = batchBytes;
        this.batches = List.of(new RowBatch(layout.columns()), new RowBatch(layout.columns()));
        this.batch = batches.get(0);
        this.textFacts = new HashSet<>(job.staging().textFacts());
    }

    /** Reads the range's next rows with one SELECT. Each commit records the last key, so that a restart goes on from it. */
    ScanRange readFurther(PacketChannel channel, ScanRange start) throws IOException, SQLException {
        ScanRange range = start;
        textFacts.retainAll(range.textFacts());
        TableScan scan = new TableScan(channel, layout, range.nextRows(layout, ROWS_PER_SELECT));
        int rows = 0;
        while (scan.next(batch)) {
            boolean last = ++rows == ROWS_PER_SELECT;
            if (last || areFull(scan)) {
                insert();
                if (last || isDue()) {
                    range = commit(range.advance(scan.key(), uncommittedRows, textFacts, false));
                }
            }
        }
        if (rows == ROWS_PER_SELECT) {
            return range;
        }
        insert();
        return commit(range.advance(List.of(), uncommittedRows, textFacts, true));
    }

    /** Reads all rows that pass a WHERE clause, or an empty one, with one SELECT, which cannot be resumed. */
    ScanRange readAll(PacketChannel channel, String filter, Started started)
            throws IOException, SQLException, InterruptedException {
        ScanRange all = readLeavingOpen(channel, filter, started);
        store.commit();
        return all;
    }

    /** As {@link #readAll}, but the last commit is the caller's to make. */
    ScanRange readLeavingOpen(PacketChannel channel, String tail, Started started)
            throws IOException, SQLException, InterruptedException {
        TableScan scan = new TableScan(channel, layout, tail);
        boolean more = scan.next(batch);
        started.run();
        long rows = 0;
        for (; more; more = scan.next(batch)) {
            rows++;
            if (areFull(scan)) {
                insert();
                if (isDue()) {
                    commit();
                }
            }
        }
        insert();
        report();
        return new ScanRange(0, List.of(), List.of(), rows, 0, textFacts, true);
    }

    // Given one batch, a thread of DuckDB's often takes it, and the calling thread then waits by spinning.
    private boolean areFull(TableScan scan) {
        long rows = uncommittedRows + batches.get(0).rows() + batches.get(1).rows();
        // Measuring a batch takes as long as decoding a row.
        unmeasuredBytes += scan.rowBytes();
        if (unmeasuredBytes < BYTES_PER_MEASURE
                && rows % ROWS_PER_MEASURE != 0
                && batch.rows() % ROWS_PER_MEASURE != 0) {
            return false;
        }
        unmeasuredBytes = 0;
        if (batch.isFull(batchBytes)) {
            batch = batches.get(1);
        }
        return batch.isFull(batchBytes)
                || (rows % RowBatch.ROW_GROUP == 0 && uncommittedRows % RowBatch.ROW_GROUP != 0);
    }

    // A commit ends a row group. One that is not full is compressed a second time, when a checkpoint merges it.
    private boolean isDue() {
        return uncommittedRows >= ROWS_PER_COMMIT
                || uncommittedBytes
                        >= (uncommittedRows % RowBatch.ROW_GROUP == 0 ? BYTES_PER_COMMIT : 2 * BYTES_PER_COMMIT);
    }

    private void insert() {
        job.checkWanted();
        batches.forEach(filled -> filled.checkText(textFacts));
        batch = batches.get(0);
        Queue<RowBatch> waiting = new ArrayDeque<>(batches);
        waiting.removeIf(filled -> filled.rows() == 0);
        if (!waiting.isEmpty()) {
            new TableRows(store, layout).insert(waiting.remove(), waiting::poll);
        }
        for (RowBatch filled : batches) {
            uncommittedRows += filled.rows();
            uncommittedBytes += filled.bytes();
            job.copied(filled.rows());
            filled.clear();
        }
    }

    private ScanRange commit(ScanRange range) {
        // A table that takes one commit is as quickly copied again.
        if (!range.done() || range.step() > 1 || !range.bounds().isEmpty()) {
            CopyProgress.add(store, job.id(), range.number(), range.step(), range);
        }
        commit();
        return range;
    }

    private void commit() {
        store.commit();
        report();
    }

    private void report() {
        listener.rowsApplied(ReplicationListener.Operation.COPY, uncommittedRows);
        uncommittedRows = 0;
        uncommittedBytes = 0;
    }
}
