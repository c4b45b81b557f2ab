package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableStorage;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Creates, names, moves and drops the DuckDB tables. */
final class StoredTables {

    private static final Set<String> RESERVED_SCHEMAS = Set.of(Metadata.SCHEMA, "pg_catalog", "information_schema");

    private final StoreConnection store;
    private final Workspace workspace;
    private final Charsets charsets;

    StoredTables(StoreConnection store, Workspace workspace, Charsets charsets) {
        this.store = store;
        this.workspace = workspace;
        this.charsets = charsets;
    }

    /** Describes an empty copy of the selected columns. */
    StoredTable describe(TableSchema source, TableName storedName, Set<String> datesAsText) {
        TableSchema schema = workspace.project(source);
        if (schema.columns().isEmpty()) {
            throw new UndecodableException("all its columns are excluded; set the table's mode to off instead");
        }
        return new StoredTable(
                schema,
                storedName,
                schema.columns().size() < source.columns().size(),
                names(schema.columns().stream()
                        .filter(column -> datesAsText.contains(column.name()) && isDate(column.type()))
                        .toList()),
                schema.columns().stream()
                        .filter(column -> column.type() instanceof ColumnType.Text
                                || column.type() instanceof ColumnType.Labelled)
                        .flatMap(column -> TextFact.all(column.name()))
                        .collect(Collectors.toUnmodifiableSet()));
    }

    private static boolean isDate(ColumnType type) {
        return type instanceof ColumnType.Date || type instanceof ColumnType.DateTime;
    }

    private static Set<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).collect(Collectors.toUnmodifiableSet());
    }

    void create(TableSchema source, StoredTable table) {
        store.tables().create(TableLayout.of(source, table, charsets));
    }

    void drop(@Nullable StoredTable table) {
        if (table != null) {
            store.tables().drop(table.storedName());
        }
    }

    /** Puts a staging table in an old copy's place. */
    StoredTable replace(@Nullable StoredTable old, StoredTable staging) {
        drop(old);
        TableName name = freeName(staging.schema().name());
        move(staging.storedName(), name);
        return new StoredTable(
                staging.schema(), name, staging.omitsColumns(), staging.datesAsText(), staging.textFacts());
    }

    void move(TableName from, TableName to) {
        store.tables().move(from, to);
    }

    /** A table beside the final one, so that it takes its place by a rename. */
    static TableName stagingName(TableName source, long id) {
        return new TableName(schemaName(source), TableStorage.STAGING_PREFIX + id);
    }

    /** The source's own name where possible. DuckDB ignores letter case, and MySQL often does not. */
    TableName freeName(TableName source) {
        String base = source.table().toLowerCase(Locale.ROOT).startsWith(TableStorage.STAGING_PREFIX)
                ? "~" + source.table()
                : source.table();
        TableName name = new TableName(schemaName(source), base);
        for (int suffix = 2; !workspace.storedNames().claim(name, source); suffix++) {
            name = new TableName(name.database(), base + "~" + suffix);
        }
        return name;
    }

    private static String schemaName(TableName source) {
        return RESERVED_SCHEMAS.contains(source.database().toLowerCase(Locale.ROOT))
                ? source.database() + "~"
                : source.database();
    }

    void dropStagingExcept(Set<Long> ids) {
        store.tables().dropStagingExcept(ids);
    }
}
