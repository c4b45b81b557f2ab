package dev.sideduck.replicator.compact;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.PathColumn;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.store.WalCheckpoints;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has tables rewritten: those that are out of order, that lack path columns, or whose deleted rows readers keep from being freed. */
public final class Compactor {
    private static final Logger log = LoggerFactory.getLogger(Compactor.class);
    private static final long LEAST_REST_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int REST_PER_WORK = 10;
    private static final Duration HELD_UP = Duration.ofSeconds(30);
    private static final double MOST_LAG_SECONDS = 2;
    // In times the file's size. Sorting spills the rows uncompressed.
    private static final int ROOM_TO_REWRITE = 2;
    private static final int ROOM_TO_SORT = 5;

    /** What is known of one copy of a table under one definition. */
    private record Seen(int copies, TableSchema schema, long version, Churn churn, long rowsWhenSampled) {}

    private final Database database;
    private final Publisher publisher;
    private final WalCheckpoints checkpoints;
    private final Rewriter rewriter;
    private final Map<TableName, Seen> seen = new HashMap<>();

    public Compactor(Database database, Publisher publisher, WalCheckpoints checkpoints, Rewriter rewriter) {
        this.database = database;
        this.publisher = publisher;
        this.checkpoints = checkpoints;
        this.rewriter = rewriter;
    }

    /** Runs until it is interrupted. A new copy is put in order without a rest, as its first readers are waiting. */
    public void run() throws InterruptedException {
        long restUntil = System.nanoTime() + LEAST_REST_NANOS;
        long catalogSeen = 0;
        while (true) {
            TimeUnit.SECONDS.sleep(1);
            long start = System.nanoTime();
            CommitView view = publisher.latest();
            boolean rested = start - restUntil >= 0;
            // The first copy has more use for the cores.
            if (publisher.isReady() && (rested || view.catalog().version() != catalogSeen)) {
                catalogSeen = view.catalog().version();
                look(view.binlogTables()
                        .filter(table -> table.live() != null && (isNew(table) || (rested && hasChanged(table, view))))
                        .toList());
            }
            if (rested) {
                long end = System.nanoTime();
                restUntil = end + Math.max(LEAST_REST_NANOS, REST_PER_WORK * (end - start));
            }
        }
    }

    private boolean isNew(TrackedTable table) {
        Seen last = seen.get(table.name());
        return last == null
                || last.copies() != table.copies()
                || !last.schema().equals(Objects.requireNonNull(table.live()).schema());
    }

    private boolean hasChanged(TrackedTable table, CommitView view) {
        return Objects.requireNonNull(seen.get(table.name())).version() != view.version(table.name());
    }

    private void look(List<TrackedTable> tables) throws InterruptedException {
        if (tables.isEmpty() || !database.hasRoomFor(ROOM_TO_REWRITE)) {
            return;
        }
        CommitView view = publisher.latest();
        seen.keySet().retainAll(view.contents().definitions().tables().keySet());
        boolean maySort = view.lagSeconds(List.of()) <= MOST_LAG_SECONDS && database.hasRoomFor(ROOM_TO_SORT);
        boolean heldUp = isHeldUpByOverlappingReaders();
        try (StoreConnection store = database.connect().transactional()) {
            boolean measures = heldUp
                    || (maySort
                            && tables.stream().anyMatch(table -> needsOrder(table, view) || needsSample(table, view)));
            Map<TableName, Long> sizes = measures ? store.tables().storedRows() : Map.of();
            for (TrackedTable table : tables) {
                StoredTable stored = Objects.requireNonNull(table.live());
                Seen last = isNew(table) ? null : seen.get(table.name());
                if (last == null && maySort && rewriter.lacksKeyToSort(stored)) {
                    log.warn(
                            "Table {} is not sorted by its order_by, as it has no key; give it a primary key, or remove order_by",
                            table.name());
                }
                Churn churn = last == null ? new Churn() : last.churn();
                long rows = view.rowCount(table.name());
                long storedRows = sizes.getOrDefault(stored.storedName(), 0L);
                boolean worn = (heldUp && Wear.isBloated(storedRows, rows))
                        || (maySort && needsOrder(table, view) && isOutOfOrder(store, stored, rows, storedRows, churn));
                boolean samples = maySort && needsSample(table, view);
                List<PathColumn> paths = samples ? missingPaths(store, stored, storedRows) : List.of();
                store.rollback();
                boolean rewrites = worn || !paths.isEmpty();

                Rewriter.Outcome outcome = rewrites
                        ? rewrite(
                                table,
                                maySort && (worn || !rewriter.orderBy(stored).isEmpty()),
                                paths)
                        : Rewriter.Outcome.DONE;
                if (maySort && outcome != Rewriter.Outcome.OVERTAKEN) {
                    seen.put(
                            table.name(),
                            new Seen(
                                    table.copies(),
                                    stored.schema(),
                                    view.version(table.name()),
                                    churn,
                                    samples ? rows : last == null ? 0 : last.rowsWhenSampled()));
                    if (worn) {
                        churn.rewritten(rows);
                    }
                }
                if (rewrites && last != null) {
                    return;
                }
            }
        } catch (StoreException e) {
            if (!e.isPassing()) {
                throw e;
            }
        }
    }

    /** A single long reader would keep the old table as well as the new one. */
    private boolean isHeldUpByOverlappingReaders() {
        Duration heldUp = checkpoints.heldUp();
        return heldUp.compareTo(HELD_UP) >= 0 && !database.hasSnapshotFrom(System.nanoTime() - heldUp.toNanos());
    }

    private boolean needsOrder(TrackedTable table, CommitView view) {
        long rows = view.rowCount(table.name());
        return Wear.isLarge(rows)
                || (rows > RowBatch.ROW_GROUP
                        && !rewriter.orderBy(Objects.requireNonNull(table.live()))
                                .isEmpty());
    }

    private boolean needsSample(TrackedTable table, CommitView view) {
        long rows = view.rowCount(table.name());
        return rows > RowBatch.ROW_GROUP
                && CommonPaths.mayHaveAny(Objects.requireNonNull(table.live()))
                && (isNew(table)
                        || rows
                                >= 2
                                        * Objects.requireNonNull(seen.get(table.name()))
                                                .rowsWhenSampled());
    }

    private List<PathColumn> missingPaths(StoreConnection store, StoredTable table, long storedRows) {
        try {
            List<PathColumn> paths = store.tables().canSort(table.storedName())
                    ? CommonPaths.missing(store, table, storedRows)
                    : List.of();
            int columns = table.schema().columns().size() + table.pathColumns().size() + paths.size() + 1;
            return database.suits(columns) ? paths : List.of();
        } catch (StoreException | QueryException e) {
            // DDL may have removed the table or a column since the view.
            return List.of();
        }
    }

    private boolean isOutOfOrder(StoreConnection store, StoredTable table, long rows, long storedRows, Churn churn) {
        if (!churn.isDueAt(storedRows)) {
            return false;
        }
        List<String> orderBy = rewriter.orderBy(table);
        try {
            if (orderBy.isEmpty()
                    ? Wear.isScattered(store, table, rows)
                    : Wear.isUnsorted(store, table, orderBy, rows)) {
                return true;
            }
            churn.foundInOrder();
            return false;
        } catch (StoreException e) {
            // DDL may have removed the table or a column since the view.
            return false;
        }
    }

    private Rewriter.Outcome rewrite(TrackedTable table, boolean sorted, List<PathColumn> paths)
            throws InterruptedException {
        List<String> orderBy = rewriter.orderBy(Objects.requireNonNull(table.live()));
        String purpose = sorted && !orderBy.isEmpty()
                ? "in the order of " + String.join(", ", orderBy)
                : paths.isEmpty()
                        ? "to undo the wear of updates"
                        : "with columns for " + paths.size() + " JSON members";
        log.info("Rewriting {} {}", table.name(), purpose);
        long start = System.nanoTime();
        Rewriter.Outcome outcome = rewriter.attempt(table, sorted, paths);
        if (outcome == Rewriter.Outcome.DONE) {
            log.info("Rewrote {} in {} ms", table.name(), (System.nanoTime() - start) / 1_000_000);
        }
        return outcome;
    }
}
