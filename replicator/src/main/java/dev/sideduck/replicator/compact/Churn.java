package dev.sideduck.replicator.compact;

/**
 * Tells when a table's order is worth measuring again. That takes half a second or more for 100 million rows, and slows
 * commits meanwhile, whereas the order changes only as rows are appended and row groups merged.
 */
final class Churn {
    // An eighth of the share that must be out of key order for a rewrite.
    private static final int PARTS = 64;
    private static final int PARTS_BETWEEN_REWRITES = 4;

    private long storedRows;
    private long moved;

    /** Takes the rows that now take up space. At first, all of them count as moved. */
    boolean isDueAt(long storedRowsNow) {
        moved += Math.abs(storedRowsNow - storedRows);
        storedRows = storedRowsNow;
        return moved >= storedRows / PARTS;
    }

    void foundInOrder() {
        moved = 0;
    }

    /** In a table of few row groups a handful of updates look like disorder, so a sixteenth must move before the next look. */
    void rewritten(long liveRows) {
        storedRows = liveRows;
        moved = -(PARTS_BETWEEN_REWRITES - 1) * liveRows / PARTS;
    }
}
