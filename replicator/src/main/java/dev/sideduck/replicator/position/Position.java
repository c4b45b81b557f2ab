package dev.sideduck.replicator.position;

import org.jspecify.annotations.Nullable;

/**
 * A boundary between transactions.
 *
 * @param fileCreated the second in which the source opened the file, which tells it from a later file of the same name
 * @param gtids null where some transaction before it has no GTID
 */
public record Position(
        FileOffset at, long fileCreated, @Nullable GtidSet gtids) {
    /** Stands in where no table needs the binlog, so that none is read. */
    public static final Position NONE = new Position(new FileOffset("", 0), 0, null);

    public boolean isNone() {
        return at.file().isEmpty();
    }

    @Override
    public String toString() {
        return isNone() ? "" : gtids == null || gtids.isEmpty() ? at.toString() : gtids.toString();
    }
}
