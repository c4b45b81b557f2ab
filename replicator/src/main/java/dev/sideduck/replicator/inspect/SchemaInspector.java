package dev.sideduck.replicator.inspect;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.Partitioning;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.ddl.ShownDefinitions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads today's databases, tables and views, over a connection with time zone '+00:00', an empty SQL mode and utf8mb4.
 * MariaDB's sequences and system-versioned tables do not count as tables: their rows events mean something else.
 */
public final class SchemaInspector {
    private static final String SHOW_GENERATED_KEYS = "show_gipk_in_create_table_and_information_schema";

    private final Connection connection;
    private final SourceServer server;

    public SchemaInspector(Connection connection, SourceServer server) {
        this.connection = connection;
        this.server = server;
    }

    /** All but the system databases, with their default collations. */
    public Map<String, Collation> databases() throws SQLException {
        Map<String, Collation> databases = new TreeMap<>();
        SourceQuery.forEachRow(
                connection, "SELECT schema_name, default_collation_name FROM information_schema.schemata", row -> {
                    String name = server.trackedName(row.getString(1));
                    if (!SourceServer.isSystemDatabase(name)) {
                        databases.put(name, new Collation(row.getString(2)));
                    }
                });
        return databases;
    }

    /** A database's base tables, with the server's estimate of their rows. */
    public Map<TableName, Long> tables(String database) throws SQLException {
        Map<TableName, Long> tables = new TreeMap<>();
        SourceQuery.forEachRow(
                connection,
                "SELECT table_name, table_rows FROM information_schema.tables"
                        + " WHERE table_schema = ? AND table_type = 'BASE TABLE'",
                List.of(database),
                row -> tables.put(name(database, row.getString(1)), row.getLong(2)));
        return tables;
    }

    /** The definitions of those of the tables that exist. DDL that runs meanwhile may be seen in part. */
    public Map<TableName, TableSchema> read(Collection<TableName> tables) throws SQLException {
        return read(tables, "'BASE TABLE'");
    }

    /** Like {@link #read}, but also of system-versioned tables, whose rows events do not fit these definitions. */
    public Map<TableName, TableSchema> readAnyKind(Collection<TableName> tables) throws SQLException {
        return read(tables, "'BASE TABLE', 'SYSTEM VERSIONED'");
    }

    private Map<TableName, TableSchema> read(Collection<TableName> tables, String tableTypes) throws SQLException {
        if (server.variables().containsKey(SHOW_GENERATED_KEYS)) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET SESSION " + SHOW_GENERATED_KEYS + " = ON");
            }
        }
        Map<TableName, TableSchema> schemas = new TreeMap<>();
        for (DictionaryRows rows : DictionaryRows.of(connection, server, tables)) {
            schemas.putAll(read(rows, tableTypes));
        }
        return schemas;
    }

    /** The views whose definition the account may read, which takes the SHOW VIEW privilege. */
    public List<View> views(String database) throws SQLException {
        return new ProgramReader(connection, server, database).views();
    }

    /** The views whose definition the account may not read. */
    public List<TableName> hiddenViews(String database) throws SQLException {
        return new AccessInspector(connection, server).hiddenViews(database);
    }

    /** The stored functions that the account can see. */
    public List<StoredFunction> functions(String database) throws SQLException {
        return new ProgramReader(connection, server, database).functions();
    }

    /**
     * The tables and views of these databases that cannot be replicated, with the reasons. Where there are MyISAM
     * tables, so are the MERGE tables of all databases, as writes through them change their parts.
     *
     * @param known names to ask about too, as the source does not list what it denies
     */
    public Map<TableName, String> leftOut(Collection<String> databases, Collection<TableName> known)
            throws SQLException {
        return new AccessInspector(connection, server).leftOut(databases, known);
    }

    /** The binlog can deliver a statement before others see its effect, so this first waits for the statement's lock. */
    public TableAccess accessAfterStatement(TableName table) throws SQLException {
        SourceQuery.attempt(connection, "SHOW CREATE TABLE " + table.quoted(), row -> {});
        return Objects.requireNonNull(access(List.of(table)).get(table));
    }

    /** Asks about each table or view, without reading its definition. */
    public Map<TableName, TableAccess> access(Collection<TableName> tables) throws SQLException {
        return new AccessInspector(connection, server).access(tables);
    }

    private Map<TableName, TableSchema> read(DictionaryRows dictionary, String tableTypes) throws SQLException {
        Map<TableName, List<DictionaryColumn>> columns = DictionaryColumn.read(dictionary);
        Map<TableName, List<Index>> indexes = IndexReader.read(dictionary, columns);
        Map<TableName, List<ForeignKey>> foreignKeys = ForeignKeyReader.read(dictionary);
        Map<TableName, TableOptions> options = new TreeMap<>();
        dictionary.forEachRow(
                "tables",
                "engine, table_collation, table_comment, create_options",
                "AND table_type IN (" + tableTypes + ") AND engine IS NOT NULL",
                (table, row) -> options.put(
                        table,
                        new TableOptions(
                                row.getString("engine"),
                                new Collation(Objects.requireNonNullElse(row.getString("table_collation"), "binary")),
                                row.getString("table_comment"),
                                String.valueOf(row.getString("create_options")).contains("partitioned"))));
        Map<TableName, TableSchema> schemas = new TreeMap<>();
        for (Map.Entry<TableName, TableOptions> entry : options.entrySet()) {
            TableName table = entry.getKey();
            List<Column> exact = new ArrayList<>();
            for (DictionaryColumn column : columns.getOrDefault(table, List.of())) {
                exact.add(new ColumnProbe(connection, table, column.name()).sharpen(column.toColumn(server)));
            }
            if (!exact.isEmpty()) {
                schemas.put(
                        table,
                        new TableSchema(
                                table,
                                List.copyOf(exact),
                                indexes.getOrDefault(table, List.of()),
                                foreignKeys.getOrDefault(table, List.of()),
                                entry.getValue().engine(),
                                entry.getValue().collation(),
                                entry.getValue().comment(),
                                entry.getValue().partitioned() ? partitioning(table) : null));
            }
        }
        return schemas;
    }

    private @Nullable Partitioning partitioning(TableName table) throws SQLException {
        List<String> shown = new ArrayList<>();
        SourceQuery.attempt(connection, "SHOW CREATE TABLE " + table.quoted(), row -> shown.add(row.getString(2)));
        return shown.isEmpty() ? null : new ShownDefinitions(server).partitioning(shown.get(0));
    }

    private TableName name(String database, String table) {
        return new TableName(server.trackedName(database), server.trackedName(table));
    }

    private record TableOptions(String engine, Collation collation, String comment, boolean partitioned) {}
}
