package dev.sideduck.replicator.compact;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.StoredTable;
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

/** Has worn tables rewritten: those whose key order is lost, and those whose deleted rows readers keep from being freed. */
public final class Compactor {
    private static final Logger log = LoggerFactory.getLogger(Compactor.class);
    private static final long LEAST_REST_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int REST_PER_WORK = 10;
    private static final Duration HELD_UP = Duration.ofSeconds(30);
    private static final double MOST_LAG_SECONDS = 2;

    // In times the file's size. Sorting spills the rows uncompressed.
    private static final int ROOM_TO_REWRITE = 2;
    private static final int ROOM_TO_SORT = 5;

    private final Database database;
    private final Publisher publisher;
    private final WalCheckpoints checkpoints;
    private final Rewriter rewriter;
    private final Map<TableName, Long> versionsSeen = new HashMap<>();
    private final Map<TableName, Churn> churns = new HashMap<>();

    public Compactor(Database database, Publisher publisher, WalCheckpoints checkpoints, Rewriter rewriter) {
        this.database = database;
        this.publisher = publisher;
        this.checkpoints = checkpoints;
        this.rewriter = rewriter;
    }

    /** Runs until it is interrupted. */
    public void run() throws InterruptedException {
        CommitView first = publisher.latest();
        first.binlogTables().forEach(table -> versionsSeen.put(table.name(), first.version(table.name())));
        long worked = 0;
        while (true) {
            TimeUnit.NANOSECONDS.sleep(Math.max(LEAST_REST_NANOS, REST_PER_WORK * worked));
            long start = System.nanoTime();
            look(publisher.latest());
            worked = System.nanoTime() - start;
        }
    }

    private void look(CommitView view) throws InterruptedException {
        List<TrackedTable> changed = view.binlogTables()
                .filter(table -> table.live() != null)
                .filter(table -> !Objects.equals(versionsSeen.get(table.name()), view.version(table.name())))
                .toList();
        if (changed.isEmpty() || !database.hasRoomFor(ROOM_TO_REWRITE)) {
            return;
        }
        boolean maySort = view.lagSeconds(List.of()) <= MOST_LAG_SECONDS && database.hasRoomFor(ROOM_TO_SORT);
        try (StoreConnection store = database.connect().transactional()) {
            boolean heldUp = checkpoints.heldUp().compareTo(HELD_UP) >= 0;
            boolean anyLarge = changed.stream().anyMatch(table -> Wear.isLarge(view.rowCount(table.name())));
            Map<TableName, Long> sizes = heldUp || anyLarge ? store.tables().storedRows() : Map.of();
            for (TrackedTable table : changed) {
                StoredTable stored = Objects.requireNonNull(table.live());
                long rows = view.rowCount(table.name());
                long storedRows = sizes.getOrDefault(stored.storedName(), 0L);
                boolean worn = (heldUp && Wear.isBloated(storedRows, rows))
                        || (maySort && Wear.isLarge(rows) && isScattered(store, stored, rows, storedRows));
                store.rollback();
                if (worn) {
                    rewrite(table, maySort);
                    return;
                } else if (maySort) {
                    versionsSeen.put(table.name(), view.version(table.name()));
                }
            }
        }
    }

    private boolean isScattered(StoreConnection store, StoredTable table, long rows, long storedRows) {
        Churn churn = churns.computeIfAbsent(table.storedName(), name -> new Churn());
        if (!churn.isDueAt(storedRows)) {
            return false;
        }
        try {
            if (Wear.isScattered(store, table, rows)) {
                return true;
            }
            churn.foundInOrder();
            return false;
        } catch (StoreException e) {
            // DDL may have removed the table or its key since the view.
            return false;
        }
    }

    private void rewrite(TrackedTable table, boolean inKeyOrder) throws InterruptedException {
        log.info("Rewriting {}, which updates have worn", table.name());
        long start = System.nanoTime();
        if (rewriter.rewrite(table, inKeyOrder)) {
            log.info("Rewrote {} in {} ms", table.name(), (System.nanoTime() - start) / 1_000_000);
        }
    }
}
