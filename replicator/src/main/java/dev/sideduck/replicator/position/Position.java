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
    @Override
    public String toString() {
        return gtids == null || gtids.isEmpty() ? at.toString() : gtids.toString();
    }
}
