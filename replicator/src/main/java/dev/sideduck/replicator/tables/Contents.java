package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.TableName;
import java.util.Map;

/** What the store holds as of one commit. Nobody changes the map. */
public record Contents(Definitions definitions, Map<TableName, Rows> rows) {
    /** A stored table's row count, and a number that changes with every change to it. */
    public record Rows(long count, long version) {}
}
