package dev.sideduck.replicator.session;

import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.apply.DriftPauseException;
import dev.sideduck.replicator.apply.NeedsCopyException;
import dev.sideduck.replicator.binlog.DamagedBinlogException;
import dev.sideduck.replicator.copy.CopyJob;
import dev.sideduck.replicator.store.Checkpoint;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.Orders;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.store.StoreFault;
import dev.sideduck.replicator.view.Publisher;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one session after another for ever, with a growing pause between those that get nowhere. */
public final class Supervisor {
    private static final Logger log = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(50);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
    private static final String OUT_OF_MEMORY =
            "Replication ran out of memory and starts again from its last commit. If this repeats, raise --memory.";
    private static final int CANNOT_READ_BINLOG = 1236;
    private static final int READS_BEFORE_GIVING_UP = 4;

    /** What ended the last session. {@code needsOperator} if trying again will not help by itself. */
    public record Trouble(String message, boolean needsOperator, boolean wrongSource) {
        Trouble(String message, boolean needsOperator) {
            this(message, needsOperator, false);
        }
    }

    private final ReplicatorConfig config;
    private final Database database;
    private final Publisher publisher;
    private final Orders orders;
    private final ReplicationListener listener;
    private final Thread thread = new Thread(this::run, "sideduck-writer");
    private final Semaphore interruptions = new Semaphore(0);
    private final Object sessionLock = new Object();
    private volatile boolean stopped;
    private final AtomicLong reconnects = new AtomicLong();
    private volatile @Nullable Session session;
    private volatile @Nullable Trouble trouble;
    private Session.@Nullable Legacy legacy;
    private int unreadable;
    private int shortages;

    public Supervisor(
            ReplicatorConfig config,
            Database database,
            Publisher publisher,
            Orders orders,
            ReplicationListener listener) {
        this.config = config;
        this.database = database;
        this.publisher = publisher;
        this.orders = orders;
        this.listener = listener;
    }

    public void start() {
        thread.start();
    }

    private void run() {
        long pauseMillis = SHORTEST_PAUSE.toMillis();
        try {
            while (!stopped) {
                reopenIfUnusable();
                if (orders.state().paused()) {
                    interruptions.acquire();
                    continue;
                }
                Checkpoint before = publisher.latest().checkpoint();
                long started = System.nanoTime();
                Throwable failure = runSession();
                if (failure instanceof DriftPauseException drift) {
                    log.warn(drift.getMessage());
                    orders.change(state -> state.withPause(true, drift.drifts()));
                }
                if (failure == null || stopped || orders.state().paused()) {
                    continue;
                }
                boolean moved = !Objects.equals(before, publisher.latest().checkpoint());
                if ((moved && !(failure instanceof StoreException))
                        || System.nanoTime() - started > LONGEST_PAUSE.toNanos()) {
                    pauseMillis = SHORTEST_PAUSE.toMillis();
                }
                recover(failure, moved);
                if (!interruptions.tryAcquire(
                        ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis), TimeUnit.MILLISECONDS)) {
                    reconnects.incrementAndGet();
                }
                pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable Throwable runSession() throws InterruptedException {
        Session next = new Session(config, database, publisher, orders, listener);
        session = next;
        try {
            synchronized (sessionLock) {
                if (!stopped && !orders.state().paused()) {
                    next.run(legacy);
                }
            }
            return null;
        } catch (ExecutionException e) {
            return e.getCause();
        } catch (SQLException
                | IOException
                | RuntimeException
                | OutOfMemoryError
                | StackOverflowError
                | LinkageError e) {
            return e;
        } finally {
            session = null;
        }
    }

    private void recover(Throwable failure, boolean moved) {
        boolean cannotRead = failure instanceof DamagedBinlogException
                || (failure instanceof SQLException sql && sql.getErrorCode() == CANNOT_READ_BINLOG);
        unreadable = !cannotRead ? 0 : moved ? 1 : unreadable + 1;
        boolean shortOfMemory = failure instanceof StoreException store && store.fault() == StoreFault.MEMORY;
        shortages = !shortOfMemory ? 0 : moved ? 1 : shortages + 1;
        legacy = legacyOf(failure);
        Trouble next = explain(failure);
        if (!next.equals(trouble) || moved) {
            boolean expected = next.needsOperator()
                    || failure instanceof SQLException
                    || failure instanceof IOException
                    || failure instanceof NeedsCopyException;
            log.atWarn().setCause(expected ? null : failure).log(next.message());
        }
        trouble = next;
        if (failure instanceof StoreException store && store.fault() == StoreFault.DAMAGED) {
            reopen(store);
        }
    }

    private Session.@Nullable Legacy legacyOf(Throwable failure) {
        if (failure instanceof NeedsCopyException table) {
            return new Session.FailedTable(table);
        } else if (unreadable >= READS_BEFORE_GIVING_UP) {
            return new Session.UnreadableBinlog();
        }
        // Ever more seldom, so that a transaction that cannot fit even alone does not keep queries out for good.
        return shortages > 1 && Integer.bitCount(shortages) == 1 ? new Session.ShortOfMemory() : null;
    }

    /** Has a fatal error of DuckDB dealt with, which an idle writer would not notice. Safe from any thread. */
    public void checkStore() {
        if (!stopped && !database.isUsable()) {
            interrupt();
        }
    }

    private void reopenIfUnusable() {
        if (!database.isUsable()) {
            log.warn("DuckDB had a fatal error, so the database is opened again");
            reopen(null);
        }
    }

    private void reopen(@Nullable StoreException damage) {
        try {
            publisher.reload(() -> database.reopen(damage));
        } catch (SetupException | StoreException e) {
            trouble = new Trouble("DuckDB failed and cannot be opened again yet: " + e.getMessage(), true);
        }
    }

    private Trouble explain(Throwable failure) {
        if (failure instanceof WrongSourceException || failure instanceof SetupException) {
            return new Trouble(String.valueOf(failure.getMessage()), true, failure instanceof WrongSourceException);
        } else if (failure instanceof StoreException store && store.fault() == StoreFault.DISK_FULL) {
            return new Trouble(
                    "The disk of " + config.dataDirectory()
                            + " is full. Nothing is lost, and replication goes on once there is room.",
                    true);
        } else if (failure instanceof StoreException store && store.fault() == StoreFault.MEMORY) {
            return new Trouble(OUT_OF_MEMORY, false);
        } else if (failure instanceof StoreException) {
            return new Trouble(
                    "DuckDB failed, so replication starts again from its last commit: " + failure.getMessage(), false);
        } else if (failure instanceof OutOfMemoryError) {
            return new Trouble(OUT_OF_MEMORY, true);
        } else if (failure instanceof NeedsCopyException) {
            return new Trouble("Reading a large transaction again without " + failure.getMessage(), false);
        }
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return new Trouble(
                "Cannot replicate from " + config.source() + ": "
                        + Objects.requireNonNullElse(root.getMessage(), root.toString())
                                .replaceFirst("\\.\\s*$", "")
                        + ". Trying again; `sideduck check` tests the connection.",
                false);
    }

    /** Null while the stream is running. */
    public @Nullable Trouble trouble() {
        return publisher.freshness().isConnected() ? null : trouble;
    }

    public long reconnects() {
        return reconnects.get();
    }

    public Collection<CopyJob> copies() {
        Session current = session;
        return current == null ? List.of() : current.copies();
    }

    /** Null between sessions. */
    public @Nullable Link link() {
        Session current = session;
        return current == null ? null : current.link();
    }

    /** Ends the wait for the next session, so that new orders count. */
    public void wake() {
        interruptions.release();
    }

    private void interrupt() {
        Session current = session;
        if (current != null) {
            current.stop();
        }
        wake();
    }

    /** After an order to pause, returns once the session has ended. */
    public void awaitPause() {
        interrupt();
        synchronized (sessionLock) {
            trouble = null;
        }
    }

    /** Ends the session, and waits a while for it to commit what it has. */
    public void stop(Duration patience) throws InterruptedException {
        stopped = true;
        interrupt();
        thread.join(patience.toMillis());
    }
}
