package dev.sideduck.proxy.query.execution;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread that looks at all open queries and snapshots in turn, so that none needs a timer of its own. */
public final class Watchdog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    private static final long BUSY_NANOS = 20_000_000;
    private static final long IDLE_NANOS = 100_000_000;

    private final Set<Watched> watched = ConcurrentHashMap.newKeySet();
    private final Thread thread = new Thread(this::run, "query-watchdog");
    private volatile boolean closed;

    /** Something with a time limit. */
    interface Watched {
        void inspect(long now);
    }

    Watchdog() {
        thread.setDaemon(true);
        thread.start();
    }

    void watch(Watched item) {
        watched.add(item);
    }

    void forget(Watched item) {
        watched.remove(item);
    }

    Set<Watched> watched() {
        return watched;
    }

    private void run() {
        while (!closed) {
            LockSupport.parkNanos(watched.isEmpty() ? IDLE_NANOS : BUSY_NANOS);
            for (Watched item : watched) {
                try {
                    item.inspect(System.nanoTime());
                } catch (RuntimeException e) {
                    LOG.error("A query could not be stopped", e);
                }
            }
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
