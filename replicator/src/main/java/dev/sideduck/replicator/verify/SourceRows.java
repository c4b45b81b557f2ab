package dev.sideduck.replicator.verify;

import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.copy.ScanRange;
import dev.sideduck.replicator.copy.TableScan;
import dev.sideduck.replicator.source.PacketChannel;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one table's replicated columns from the source, decoded as for a copy, and hands over one batch at a time. */
final class SourceRows {
    private static final int THREADS =
            Math.max(2, Math.min(4, Runtime.getRuntime().availableProcessors()));
    private static final int BATCH_ROWS = 30_000;

    private final SourcePool pool;
    private final Throttle throttle;
    private final Supplier<TableLayout> layouts;
    private final long batchBytes;

    /** {@code layouts} makes a new layout for each thread. */
    SourceRows(SourcePool pool, Throttle throttle, Supplier<TableLayout> layouts, long bufferBytes) {
        this.pool = pool;
        this.throttle = throttle;
        this.layouts = layouts;
        this.batchBytes = bufferBytes / THREADS;
    }

    /** Reads every row. Where the key allows, no statement is open during a pause, so the rows are of many moments. */
    void scan(Consumer<RowBatch> sink) throws SQLException, IOException, InterruptedException {
        TableLayout layout = layouts.get();
        SourcePool.Line first = pool.line(0);
        if (!ScanRange.canSeek(layout)) {
            // In other engines a pause would hold the table's lock.
            new Reader(first.channel(), layout, sink)
                    .readAll("", layout.source().engine().equalsIgnoreCase("InnoDB"));
            return;
        }
        Queue<ScanRange> ranges = new ConcurrentLinkedQueue<>(
                ScanRange.split(first.connection(), layout, Set.of(), throttle.isOff() ? 4 * THREADS : 1));
        List<Reader> readers = new ArrayList<>();
        for (int i = 0; i < Math.min(THREADS, ranges.size()); i++) {
            readers.add(new Reader(pool.line(i).channel(), layouts.get(), sink));
        }
        if (readers.size() == 1) {
            readers.get(0).readRanges(ranges);
        } else {
            readTogether(readers, ranges);
        }
    }

    /** Reads the rows that a few keys select. */
    void lookUp(String tail, Consumer<RowBatch> sink) throws SQLException, IOException, InterruptedException {
        new Reader(pool.line(0).channel(), layouts.get(), sink).readAll(tail, false);
    }

    // The first to fail ends the others' reads, and its failure is the one to report.
    private void readTogether(List<Reader> readers, Queue<ScanRange> ranges)
            throws SQLException, IOException, InterruptedException {
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        CompletableFuture.allOf(readers.stream()
                        .map(reader -> CompletableFuture.runAsync(
                                () -> {
                                    try {
                                        reader.readRanges(ranges);
                                    } catch (SQLException | IOException | InterruptedException | RuntimeException e) {
                                        failure.compareAndSet(null, e);
                                        pool.close();
                                    }
                                },
                                work -> new Thread(work, "sideduck-verify").start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        Throwable first = failure.get();
        if (first instanceof SQLException e) {
            throw e;
        } else if (first instanceof IOException e) {
            throw e;
        } else if (first instanceof InterruptedException e) {
            throw e;
        } else if (first instanceof RuntimeException e) {
            throw e;
        }
    }

    private final class Reader {
        private final PacketChannel channel;
        private final TableLayout layout;
        private final Consumer<RowBatch> sink;
        private final RowBatch batch;

        Reader(PacketChannel channel, TableLayout layout, Consumer<RowBatch> sink) {
            this.channel = channel;
            this.layout = layout;
            this.sink = sink;
            this.batch = new RowBatch(layout.columns());
        }

        void readRanges(Queue<ScanRange> ranges) throws SQLException, IOException, InterruptedException {
            for (ScanRange range = ranges.poll(); range != null; range = ranges.poll()) {
                while (!range.done()) {
                    range = readPage(range);
                }
            }
            handOver();
        }

        private ScanRange readPage(ScanRange range) throws SQLException, IOException, InterruptedException {
            int limit = throttle.pageRows();
            TableScan scan = new TableScan(channel, layout, range.nextRows(layout, limit));
            List<String> lastKey = List.of();
            int rows = 0;
            while (scan.next(batch)) {
                if (++rows == limit) {
                    lastKey = scan.key();
                }
                handOverIfFull();
            }
            throttle.pay(rows);
            return range.advance(lastKey, rows, Set.of(), rows < limit);
        }

        void readAll(String tail, boolean mayPause) throws SQLException, IOException, InterruptedException {
            TableScan scan = new TableScan(channel, layout, tail);
            long unpaid = 0;
            while (scan.next(batch)) {
                handOverIfFull();
                if (++unpaid == throttle.pageRows() && mayPause) {
                    throttle.pay(unpaid);
                    unpaid = 0;
                }
            }
            handOver();
            throttle.pay(unpaid);
        }

        private void handOverIfFull() {
            if (batch.rows() == BATCH_ROWS || batch.bytes() >= batchBytes) {
                handOver();
            }
        }

        private void handOver() {
            if (batch.rows() > 0) {
                batch.checkText(new HashSet<>());
                synchronized (SourceRows.this) {
                    sink.accept(batch);
                }
                batch.clear();
            }
        }
    }
}
