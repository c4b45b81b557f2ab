package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.ddl.SchemaChange;
import dev.sideduck.replicator.tables.InheritedExclusion;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows excluded columns to the names that statements give them, so that a rename or a copy does not let one in. */
final class Exclusions {
    private static final Logger log = LoggerFactory.getLogger(Exclusions.class);

    private final Workspace workspace;

    Exclusions(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Those in force for a table: what its rule names, and what it has inherited from a rule that still stands. */
    static List<InheritedExclusion> of(TableName table, Selection selection, List<InheritedExclusion> inherited) {
        return Stream.concat(
                        selection.excludedColumns(table).stream()
                                .map(column -> new InheritedExclusion(table, column, table, column)),
                        inherited.stream()
                                .filter(one -> one.table().equals(table)
                                        && has(selection.excludedColumns(one.origin()), one.originColumn())))
                .toList();
    }

    private List<InheritedExclusion> of(TableName table) {
        return of(table, workspace.selection(), workspace.exclusions());
    }

    /** The old name keeps its exclusions, as an online schema change or a restore gives it to the same data again. */
    void renamed(TableName from, TableName to) {
        Optional<TableSchema> schema = workspace.schema(from);
        of(from).stream()
                .filter(one -> schema.isEmpty() || schema.get().indexOf(one.column()) >= 0)
                .forEach(one -> inherit(one, to, one.column()));
    }

    void altered(SchemaChange.AlterTable change) {
        TableName table = change.after().name();
        for (InheritedExclusion one : of(table)) {
            for (int i = 0; i < change.origins().size(); i++) {
                if (one.column()
                        .equalsIgnoreCase(
                                TableAlteration.oldName(change.origins().get(i)))) {
                    inherit(one, table, change.after().columns().get(i).name());
                }
            }
        }
    }

    /** Where the statements between two definitions are unknown, any new column may be an excluded one that is missing. */
    void reread(TableSchema before, TableSchema after) {
        for (InheritedExclusion one : of(after.name())) {
            if (before.indexOf(one.column()) >= 0 && after.indexOf(one.column()) < 0) {
                after.columns().stream()
                        .filter(column -> before.indexOf(column.name()) < 0)
                        .forEach(column -> inherit(one, after.name(), column.name()));
            }
        }
    }

    /** The binlog does not say where a new table's rows come from, so one that looks like a copy of another counts as one. */
    void created(TableSchema created) {
        if (!workspace.selection().excludesAnyColumn() || workspace.selection().namesExactly(created.name())) {
            return;
        }
        for (TrackedTable other : workspace.all()) {
            TableSchema original = other.lastSchema();
            if (original != null && resembles(created, original)) {
                of(original.name()).stream()
                        .filter(one -> original.indexOf(one.column()) >= 0 && created.indexOf(one.column()) >= 0)
                        .forEach(one -> inherit(one, created.name(), one.column()));
            }
        }
    }

    private static boolean resembles(TableSchema created, TableSchema original) {
        return ("_" + created.name().table() + "_")
                        .contains("_" + original.name().table() + "_")
                || original.columns().stream().allMatch(column -> created.indexOf(column.name()) >= 0);
    }

    private void inherit(InheritedExclusion from, TableName table, String column) {
        if (!has(workspace.excludedColumns(table), column)) {
            workspace.editExclusions().add(new InheritedExclusion(table, column, from.origin(), from.originColumn()));
            log.info(
                    "Excluding {}.{}, as it may hold the values of the excluded {}.{}",
                    table,
                    column,
                    from.origin(),
                    from.originColumn());
        }
    }

    private static boolean has(List<String> columns, String name) {
        return columns.stream().anyMatch(name::equalsIgnoreCase);
    }
}
