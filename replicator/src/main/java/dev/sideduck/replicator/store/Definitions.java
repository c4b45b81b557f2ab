package dev.sideduck.replicator.store;

import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.schema.Collation;
import dev.sideduck.replicator.schema.SourceServer;
import dev.sideduck.replicator.schema.TableName;
import dev.sideduck.replicator.schema.View;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of the source's structure as of one commit. Nobody changes the maps.
 *
 * @param discoveredFor the table selection under which the source's tables were last listed; empty if they never were
 * @param histories by the name of the table whose changes they hold
 */
public record Definitions(
        @Nullable SourceServer server,
        String discoveredFor,
        SortedMap<String, Collation> databases,
        SortedMap<TableName, View> views,
        SortedMap<TableName, TrackedTable> tables,
        SortedMap<TableName, PolledTable> polled,
        SortedMap<TableName, HistoryTable> histories,
        List<Drift> drifts) {

    /** Every table that answers queries. */
    public Stream<StoredTable> stored() {
        return storedAmong(tables.values(), polled.values(), histories.values());
    }

    public static Stream<StoredTable> storedAmong(
            Collection<TrackedTable> tables, Collection<PolledTable> polled, Collection<HistoryTable> histories) {
        return Stream.concat(
                        histories.stream().map(HistoryTable::stored),
                        Stream.concat(
                                tables.stream().map(TrackedTable::stored),
                                polled.stream().map(PolledTable::stored)))
                .filter(Objects::nonNull);
    }
}
