package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.ReplicationListener;
import java.util.Arrays;

/** Measures the time from each source commit to the commit that shows it. */
final class Latencies {
    private final ReplicationListener listener;
    private volatile long sourceClockOffsetNanos;
    private long[] committed = new long[16];
    private int count;

    Latencies(ReplicationListener listener) {
        this.listener = listener;
    }

    /** The source's clock showed this time at the given {@link System#nanoTime}. */
    void sourceClock(long sourceMicros, long nanos) {
        sourceClockOffsetNanos = sourceMicros * 1000 - nanos;
    }

    void add(Inbox.Arrival arrival) {
        long micros = arrival.transaction().commitMicros();
        if (micros != 0) {
            if (count == committed.length) {
                committed = Arrays.copyOf(committed, 2 * count);
            }
            // A whole second is all that older servers tell, and the commit may lie at its end.
            long latest = micros % 1_000_000 == 0 ? micros + 1_000_000 : micros;
            committed[count++] = Math.min(arrival.nanos(), latest * 1000 - sourceClockOffsetNanos);
        }
    }

    /** Ends a batch; one that changed no replicated row does not count. */
    void report(boolean changedRows) {
        long now = System.nanoTime();
        for (int i = 0; changedRows && i < count; i++) {
            listener.becameVisible((now - committed[i]) / 1e9);
        }
        count = 0;
    }
}
