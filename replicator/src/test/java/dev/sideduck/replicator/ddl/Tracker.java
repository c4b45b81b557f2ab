package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Tracked schemas in memory. Tables whose names start with "off_" are not followed. */
final class Tracker implements TrackedSchemas {
    final Map<TableName, Optional<TableSchema>> tables = new TreeMap<>();
    final Map<String, Collation> databases = new HashMap<>();

    final Map<TableName, View> views = new TreeMap<>();
    final Map<TableName, String> leftOut = new TreeMap<>();
    final Map<TableName, StoredFunction> functions = new TreeMap<>();

    @Override
    public Map<TableName, View> views() {
        return views;
    }

    @Override
    public Map<TableName, String> leftOut() {
        return leftOut;
    }

    @Override
    public Map<TableName, StoredFunction> functions() {
        return functions;
    }

    @Override
    public boolean follows(TableName name) {
        return databases.containsKey(name.database()) && !name.table().startsWith("off_");
    }

    @Override
    public Set<TableName> tables() {
        return tables.keySet();
    }

    @Override
    public Optional<TableSchema> schema(TableName name) {
        return tables.getOrDefault(name, Optional.empty());
    }

    @Override
    public Optional<Collation> databaseCollation(String database) {
        return Optional.ofNullable(databases.get(database));
    }

    void apply(SchemaChange change) {
        if (change instanceof SchemaChange.CreateTable create) {
            tables.put(create.schema().name(), Optional.of(create.schema()));
        } else if (change instanceof SchemaChange.AlterTable alter) {
            tables.put(alter.after().name(), Optional.of(alter.after()));
        } else if (change instanceof SchemaChange.DropTable drop) {
            tables.remove(drop.name());
            leftOut.remove(drop.name());
        } else if (change instanceof SchemaChange.DefineView define) {
            views.put(define.view().name(), define.view());
        } else if (change instanceof SchemaChange.DropView drop) {
            views.remove(drop.name());
        } else if (change instanceof SchemaChange.LeaveOut left) {
            tables.remove(left.name());
            views.remove(left.name());
            leftOut.put(left.name(), left.reason());
        } else if (change instanceof SchemaChange.DefineFunction define) {
            functions.put(define.function().name(), define.function());
        } else if (change instanceof SchemaChange.DropFunction drop) {
            functions.remove(drop.name());
        } else if (change instanceof SchemaChange.CopyAgain copy) {
            tables.put(copy.name(), Optional.empty());
        } else if (change instanceof SchemaChange.DefineDatabase define) {
            databases.put(define.name(), define.defaultCollation());
        } else if (change instanceof SchemaChange.RenameTable rename && tables.containsKey(rename.from())) {
            Optional<TableSchema> moved = tables.remove(rename.from());
            if (follows(rename.to())) {
                tables.put(rename.to(), moved.map(schema -> schema.withName(rename.to())));
            }
        }
    }
}
