package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.PacketChannel;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that copy, each with a connection to the source and one to DuckDB while there is work. */
public final class CopyWorkers implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(CopyWorkers.class);
    static final int COUNT = Math.max(2, Math.min(4, Runtime.getRuntime().availableProcessors()));

    /** A worker's connections. */
    record Desk(BinlogStatus source, PacketChannel channel, StoreConnection store) {}

    /** A piece of a copy. */
    interface Work<T> {
        T run(Desk desk) throws IOException, SQLException, InterruptedException;
    }

    private final SourceConnections connections;
    private final SourceServer server;
    private final Database database;
    private final long mostRowBytes;
    private final Queue<Desk> idle = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads =
            Executors.newFixedThreadPool(COUNT, work -> new Thread(work, "sideduck-copy"));

    // All three guarded by this.
    private int unfinished;
    private boolean firstCopy;
    private boolean alone;

    public CopyWorkers(SourceConnections connections, SourceServer server, Database database, long mostRowBytes) {
        this.mostRowBytes = mostRowBytes;
        this.connections = connections;
        this.server = server;
        this.database = database;
    }

    /** Queues work behind all that is waiting, so that small tables pass between the pieces of a large one. */
    <T> CompletableFuture<T> submit(Work<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        count(1);
        threads.execute(() -> {
            try {
                result.complete(runCounted(work));
            } catch (IOException | SQLException | InterruptedException | RuntimeException | OutOfMemoryError e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    /** Until the first copy is complete, it has more use for the cores than queries have. */
    synchronized void firstCopy(boolean underWay) {
        firstCopy = underWay;
        shareWork();
    }

    private synchronized void count(int change) {
        unfinished += change;
    }

    /**
     * A thread that waits for DuckDB's helper to compress its rows spins. With a worker for each core, DuckDB's own threads
     * would only waste them that way.
     */
    private synchronized void shareWork() {
        boolean wanted = firstCopy && unfinished >= COUNT && COUNT >= database.threads();
        if (wanted != alone) {
            database.shareWork(!wanted);
            alone = wanted;
        }
    }

    private <T> T runCounted(Work<T> work) throws IOException, SQLException, InterruptedException {
        try {
            shareWork();
            return run(work);
        } finally {
            count(-1);
        }
    }

    private <T> T run(Work<T> work) throws IOException, SQLException, InterruptedException {
        Desk spare = idle.poll();
        Desk desk = spare != null ? spare : open();
        boolean clean = false;
        try {
            T result = work.run(desk);
            desk.store().commit();
            clean = true;
            return result;
        } finally {
            if (clean) {
                idle.add(desk);
            } else {
                close(desk);
            }
        }
    }

    private Desk open() throws SQLException, IOException {
        Connection source = connections.open();
        Queries.execute(source, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        return new Desk(
                new BinlogStatus(source, server),
                new PacketChannel(source, mostRowBytes),
                database.connect().transactional());
    }

    /** A further connection to the source, for the caller to give back. */
    BinlogStatus borrow() throws SQLException {
        return new BinlogStatus(connections.open(), server);
    }

    void giveBack(BinlogStatus source) {
        connections.close(source.connection());
    }

    private void close(Desk desk) {
        giveBack(desk.source());
        desk.store().close();
    }

    void releaseIdle() {
        for (Desk desk = idle.poll(); desk != null; desk = idle.poll()) {
            close(desk);
        }
    }

    /** The source connections must be closed first, so that no worker is stuck in a read. */
    @Override
    public void close() {
        threads.shutdownNow();
        try {
            threads.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        releaseIdle();
        try {
            firstCopy(false);
        } catch (StoreException e) {
            // The database is opened again, with all its threads.
            log.debug("DuckDB's threads could not be restored", e);
        }
    }
}
