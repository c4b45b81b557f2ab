package dev.sideduck.replicator.tables;

import java.util.concurrent.atomic.AtomicLong;

/** Numbers for attempts, versions and scratch tables, which never repeat. */
public final class Ids {
    // Seeded from the clock, so that a copy never takes the id of one whose remains are still in the file.
    private static final AtomicLong LAST = new AtomicLong(System.currentTimeMillis() * 1000);

    private Ids() {}

    public static long next() {
        return LAST.incrementAndGet();
    }
}
