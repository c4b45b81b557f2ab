package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * What can be queried. A new instance, with a new version, replaces it when any definition changes.
 *
 * @param source null until the source has been reached once
 * @param databases with their default collations
 * @param awaitingCopy tables that are selected but have not had their first copy
 * @param leftOut tables and views that the source has and the copy cannot hold, with the reason and the remedy
 */
public record Catalog(
        long version,
        @Nullable SourceServer source,
        SortedMap<String, Collation> databases,
        SortedMap<TableName, StoredTable> tables,
        SortedSet<TableName> awaitingCopy,
        SortedMap<TableName, View> views,
        SortedMap<TableName, StoredFunction> functions,
        SortedMap<TableName, String> leftOut) {}
