package dev.sideduck.replicator.store;

import dev.sideduck.replicator.schema.Collation;
import dev.sideduck.replicator.schema.SourceServer;
import dev.sideduck.replicator.schema.TableName;
import dev.sideduck.replicator.schema.View;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of the source's structure as of one commit. Nobody changes the maps.
 *
 * @param discoveredFor the table selection under which the source's tables were last listed; empty if they never were
 */
public record Definitions(
        @Nullable SourceServer server,
        String discoveredFor,
        SortedMap<String, Collation> databases,
        SortedMap<TableName, View> views,
        SortedMap<TableName, TrackedTable> tables) {}
