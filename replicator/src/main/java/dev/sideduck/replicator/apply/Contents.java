package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.store.Definitions;
import java.util.Map;

/** What the store holds as of one commit. Nobody changes the map. */
public record Contents(Definitions definitions, Map<TableName, Rows> rows) {
    /** A stored table's row count, and a number that changes with every change to it. */
    public record Rows(long count, long version) {}
}
