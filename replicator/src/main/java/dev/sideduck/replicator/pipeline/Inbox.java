package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.binlog.SourceTransaction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Transactions on their way from the reader to the writer, bounded in bytes. */
final class Inbox {
    private static final int BYTES_PER_TRANSACTION = 512;

    /** A transaction, and when it arrived by {@link System#nanoTime}. */
    record Arrival(SourceTransaction transaction, long nanos) {
        long bytes() {
            return transaction.heapBytes() + BYTES_PER_TRANSACTION;
        }
    }

    private final long capacity;
    // This and all below are guarded by this.
    private final Deque<Arrival> arrivals = new ArrayDeque<>();
    private long bytes;
    private long bytesAwaited = Long.MAX_VALUE;
    private boolean woken;

    Inbox(long capacity) {
        this.capacity = capacity;
    }

    synchronized void put(SourceTransaction transaction) throws InterruptedException {
        // A full inbox takes more only when it is half empty, as waking the reader costs more than a transaction does.
        if (bytes >= capacity) {
            while (bytes >= capacity / 2) {
                wait();
            }
        }
        Arrival arrival = new Arrival(transaction, System.nanoTime());
        arrivals.add(arrival);
        bytes += arrival.bytes();
        if (bytes >= bytesAwaited) {
            bytesAwaited = Long.MAX_VALUE;
            notifyAll();
        }
    }

    synchronized @Nullable Arrival poll() {
        Arrival arrival = arrivals.poll();
        if (arrival != null) {
            boolean wasCrowded = bytes >= capacity / 2;
            bytes -= arrival.bytes();
            if (wasCrowded && bytes < capacity / 2) {
                notifyAll();
            }
        }
        return arrival;
    }

    /** Waits for a transaction or a call of {@link #wake}. */
    void await(long timeoutNanos) throws InterruptedException {
        await(1, timeoutNanos);
    }

    /** Waits for enough transactions to be worth a change of threads, or for a call of {@link #wake}. */
    void awaitMany(long timeoutNanos) throws InterruptedException {
        await(capacity / 16, timeoutNanos);
    }

    private synchronized void await(long leastBytes, long timeoutNanos) throws InterruptedException {
        long deadline = System.nanoTime() + timeoutNanos;
        for (long left = timeoutNanos; bytes < leastBytes && !woken && left > 0; left = deadline - System.nanoTime()) {
            bytesAwaited = leastBytes;
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        bytesAwaited = Long.MAX_VALUE;
        woken = false;
    }

    synchronized void wake() {
        woken = true;
        notifyAll();
    }
}
