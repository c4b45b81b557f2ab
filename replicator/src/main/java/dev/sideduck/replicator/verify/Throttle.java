package dev.sideduck.replicator.verify;

import java.util.concurrent.TimeUnit;

/** Paces one run's reads from the source. */
final class Throttle {
    private static final int LARGEST_PAGE = 500_000;
    private static final int PAGES_PER_SECOND = 4;
    private static final long NAP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Verification run;
    private final int rowsPerSecond;
    private long paidUntil = System.nanoTime();

    /** A rate of 0 sets no limit. */
    Throttle(Verification run, int rowsPerSecond) {
        this.run = run;
        this.rowsPerSecond = rowsPerSecond;
    }

    boolean isOff() {
        return rowsPerSecond == 0;
    }

    /** How many rows to read between two pauses. */
    int pageRows() {
        return isOff() ? LARGEST_PAGE : Math.max(1, Math.min(LARGEST_PAGE, rowsPerSecond / PAGES_PER_SECOND));
    }

    /** Counts rows that were read, and waits until the rate allows them. Only an idle throttle serves several threads. */
    void pay(long rows) throws InterruptedException {
        run.read(rows);
        run.checkWanted();
        if (isOff()) {
            return;
        }
        // Reading the rows took a part of their time, but a longer break earns no burst.
        paidUntil = Math.max(paidUntil + (long) (1e9 * rows / rowsPerSecond), System.nanoTime());
        for (long left = paidUntil - System.nanoTime(); left > 0; left = paidUntil - System.nanoTime()) {
            TimeUnit.NANOSECONDS.sleep(Math.min(left, NAP_NANOS));
            run.checkWanted();
        }
    }
}
