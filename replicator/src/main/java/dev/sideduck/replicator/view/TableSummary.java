package dev.sideduck.replicator.view;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.PolledTable;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What takes a pass over all tables to tell, and changes only with their definitions.
 *
 * @param allStopped whether there are tables, and none of them moves
 * @param problem names stopped tables, and columns in the settings that no table has
 */
public record TableSummary(
        boolean hasStaleTable, boolean allStopped, @Nullable String problem) {
    static TableSummary of(Definitions definitions, ReplicatorConfig config) {
        List<String> stopped = stopped(definitions, name -> true).toList();
        List<String> problems = new ArrayList<>();
        if (!stopped.isEmpty()) {
            problems.add(stopped.get(0) + (stopped.size() > 1 ? " So are " + (stopped.size() - 1) + " more." : ""));
        }
        unmatchedColumns(definitions, config, TableRule::excludedColumns)
                .forEach(column ->
                        problems.add("No table has the excluded column " + column + "; correct exclude_columns."));
        unmatchedColumns(definitions, config, TableRule::orderBy)
                .forEach(column ->
                        problems.add("No table has the column " + column + " to be sorted by; correct order_by."));
        return new TableSummary(
                definitions.tables().values().stream().anyMatch(TrackedTable.Stale.class::isInstance),
                !stopped.isEmpty()
                        && definitions.polled().values().stream().allMatch(PolledTable::stopped)
                        && definitions.tables().values().stream()
                                .allMatch(table -> table.isStopped() || table instanceof TrackedTable.Parent),
                problems.isEmpty() ? null : String.join(" ", problems));
    }

    /** Describes the stopped tables among the wanted ones. */
    static Stream<String> stopped(Definitions definitions, Predicate<TableName> wanted) {
        return Stream.concat(
                definitions.tables().values().stream()
                        .filter(table -> table.isStopped() && wanted.test(table.name()))
                        .map(TableSummary::describeCopy),
                definitions.polled().values().stream()
                        .filter(table -> table.stopped() && wanted.test(table.name()))
                        .map(table -> "Table " + table.name() + " is stopped, as " + table.note() + "."));
    }

    static String describeCopy(TrackedTable table) {
        return "Table " + table.name() + (table.isStopped() ? " is stopped, as " : " is being copied, as ")
                + Objects.requireNonNull(table.attempt()).reason() + ".";
    }

    /** None while a definition is still to be read. */
    private static List<String> unmatchedColumns(
            Definitions definitions, ReplicatorConfig config, Function<TableRule, List<String>> setting) {
        if (definitions.server() == null
                || definitions.discoveredFor().isEmpty()
                || config.rules().stream().allMatch(rule -> setting.apply(rule).isEmpty())) {
            return List.of();
        }
        Map<TableName, List<String>> columns = new HashMap<>();
        for (TrackedTable table : definitions.tables().values()) {
            TableSchema schema = table.lastSchema();
            if (schema != null) {
                columns.put(
                        table.name(),
                        schema.columns().stream().map(Column::name).toList());
            } else if (table.attempt() != null) {
                return List.of();
            }
        }
        definitions.polled().forEach((name, table) -> columns.put(name, table.sourceColumns()));
        return columns.containsValue(List.of())
                ? List.of()
                : new Selection(config.source().database(), config.rules(), definitions.server())
                        .unmatchedColumns(columns, setting);
    }
}
