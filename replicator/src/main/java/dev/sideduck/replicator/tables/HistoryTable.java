package dev.sideduck.replicator.tables;

import dev.sideduck.replicator.StoredTable;

/**
 * The log of one table's changes.
 *
 * @param open whether changes are still appended; one that is switched off keeps its rows
 */
public record HistoryTable(StoredTable stored, boolean open) {
    public static final String SUFFIX = "__history";
}
