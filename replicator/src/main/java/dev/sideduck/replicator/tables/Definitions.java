package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.StoredTable;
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
 * @param leftOut tables and views that could not be taken in, also unselected ones that change selected ones, with the reason and the remedy
 * @param histories by the name of the table whose changes they hold
 */
public record Definitions(
        @Nullable SourceServer server,
        String discoveredFor,
        SortedMap<String, Collation> databases,
        SortedMap<TableName, View> views,
        SortedMap<TableName, StoredFunction> functions,
        SortedMap<TableName, String> leftOut,
        SortedMap<TableName, TrackedTable> tables,
        SortedMap<TableName, PolledTable> polled,
        SortedMap<TableName, HistoryTable> histories,
        List<Drift> drifts,
        List<InheritedExclusion> exclusions) {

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
