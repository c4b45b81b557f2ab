package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.ddl.SchemaChange.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects the changes of one statement, and shows the tracked tables as they are after those so far. */
final class Effects {
    private final TrackedSchemas tracked;
    private final List<SchemaChange> changes = new ArrayList<>();
    private final Map<TableName, Boolean> presence = new HashMap<>();
    private final Map<TableName, Optional<TableSchema>> schemas = new HashMap<>();

    private final Set<TableName> sameColumns = new HashSet<>();

    Effects(TrackedSchemas tracked) {
        this.tracked = tracked;
    }

    List<SchemaChange> changes() {
        return List.copyOf(changes);
    }

    TrackedSchemas before() {
        return tracked;
    }

    boolean follows(TableName name) {
        return tracked.follows(name);
    }

    boolean exists(TableName name) {
        return presence.containsKey(name)
                ? presence.get(name)
                : tracked.tables().contains(name);
    }

    /** Whether a table or view has this name, be it replicated or left out. */
    boolean isTaken(TableName name) {
        return exists(name) || tracked.views().containsKey(name) || isLeftOut(name);
    }

    boolean isLeftOut(TableName name) {
        return tracked.leftOut().containsKey(name);
    }

    /** Whether the statement may have redefined a table that it has copied again. */
    boolean mayHaveOtherColumns(TableName name) {
        return !sameColumns.contains(name);
    }

    /** Notes that a table keeps its columns' names and order, even if it needs a new copy. */
    void keepColumns(TableName name) {
        sameColumns.add(name);
    }

    Optional<TableSchema> schema(TableName name) {
        return schemas.containsKey(name) ? schemas.get(name) : tracked.schema(name);
    }

    /** The known tables with a foreign key to this one. */
    List<TableSchema> children(TableName parent) {
        Set<TableName> names = new TreeSet<>(tracked.tables());
        names.addAll(schemas.keySet());
        return names.stream()
                .flatMap(name -> schema(name).stream())
                .filter(table -> table.foreignKeys().stream()
                        .anyMatch(key -> key.parent().equals(parent)))
                .toList();
    }

    void add(SchemaChange change) {
        changes.add(change);
    }

    void create(TableSchema schema) {
        changes.add(new SchemaChange.CreateTable(schema));
        record(schema.name(), true, Optional.of(schema));
    }

    void leaveOut(TableName name, String reason) {
        changes.add(new SchemaChange.LeaveOut(name, reason));
        record(name, false, Optional.empty());
    }

    /** Leaves a view out until the source has been asked for its text. */
    void askForView(TableName name) {
        changes.add(new SchemaChange.LeaveOut(name, LeftOutReasons.unclearView(name)));
        changes.add(new SchemaChange.ListAgain());
    }

    /** The binlog names only the MERGE table, and its parts may be any MyISAM tables. */
    void copyPartsIfMerge(TableName written) {
        if (LeftOutReasons.MERGE.equals(tracked.leftOut().get(written))) {
            for (TableName name : tracked.tables()) {
                if (schema(name)
                        .filter(table -> table.engine().equals("MyISAM"))
                        .isPresent()) {
                    keepColumns(name);
                    copyAgain(name, "it may be a part of the MERGE table " + written + ", which was written to");
                }
            }
        }
    }

    void drop(TableName name) {
        if (follows(name) || isLeftOut(name)) {
            changes.add(new SchemaChange.DropTable(name));
            record(name, false, Optional.empty());
        }
    }

    void copyAgain(TableName name, String reason) {
        boolean askedAlready = !changes.isEmpty()
                && changes.get(changes.size() - 1) instanceof SchemaChange.CopyAgain last
                && last.name().equals(name);
        if (follows(name) && !askedAlready) {
            changes.add(new SchemaChange.CopyAgain(name, reason));
            record(name, true, Optional.empty());
        }
    }

    void alter(TableSchema after, List<Origin> origins) {
        if (!schema(after.name()).equals(Optional.of(after)) || !origins.equals(unchanged(after))) {
            changes.add(new SchemaChange.AlterTable(after, List.copyOf(origins)));
            record(after.name(), true, Optional.of(after));
        }
    }

    void rename(TableName from, TableName to) {
        if (from.equals(to)) {
            return;
        }
        // Even between names that are not followed, it can outdate a child's definition that is just being read.
        changes.add(new SchemaChange.RenameTable(from, to));
        if (isLeftOut(from)) {
            // Grants go by name.
            changes.add(new SchemaChange.ListAgain());
        }
        if (follows(from) || follows(to)) {
            Optional<TableSchema> moved = schema(from).filter(unused -> follows(to));
            record(to, exists(from), moved.map(table -> table.withName(to)));
            record(from, false, Optional.empty());
            if (!follows(from)) {
                copyAgain(to, "it was renamed from a table that is not replicated");
            }
            schema(to).ifPresent(table -> changeForeignKeys(table, key -> renameGenerated(key, from, to)));
        }
        for (TableSchema child : children(from)) {
            changeForeignKeys(child, key -> key.parent().equals(from) ? key.withParent(to, key.parentColumns()) : key);
        }
    }

    void changeForeignKeys(TableSchema table, UnaryOperator<ForeignKey> change) {
        alter(table.withForeignKeys(table.foreignKeys().stream().map(change).toList()), unchanged(table));
    }

    /** A key that the server named after its table follows the table's name. */
    private static ForeignKey renameGenerated(ForeignKey key, TableName from, TableName to) {
        Matcher generated =
                Pattern.compile(Pattern.quote(from.table()) + "(_ibfk_.+)").matcher(key.name());
        return generated.matches() ? key.withName(to.table() + generated.group(1)) : key;
    }

    private static List<Origin> unchanged(TableSchema table) {
        return table.columns().stream()
                .<Origin>map(column -> new SchemaChange.Kept(column.name()))
                .toList();
    }

    private void record(TableName name, boolean present, Optional<TableSchema> schema) {
        presence.put(name, present);
        schemas.put(name, schema);
    }
}
