package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.TableName;
import java.util.Map;

/** What the store holds as of one commit. Nobody changes the map. */
public record Contents(Definitions definitions, Map<TableName, Rows> rows, Pending pending) {
    /**
     * One table.
     *
     * @param count its stored rows, without the pending changes
     * @param version changes with every change to it, pending or not, and stays when those are applied
     */
    public record Rows(long count, long version) {}
}
