package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.TableName;
import java.util.List;
import java.util.Map;

/**
 * What one commit holds in the change log rather than in its tables. Nobody changes the maps.
 *
 * @param logEnd the bytes ever written to the log, which tells one state of it from all others
 * @param charsetPages what the source said about legacy character sets, so that the events can be decoded without it
 */
public record Pending(long logEnd, Map<TableName, PendingTable> tables, Map<String, List<byte[]>> charsetPages) {
    public static final Pending NONE = new Pending(0, Map.of(), Map.of());
}
