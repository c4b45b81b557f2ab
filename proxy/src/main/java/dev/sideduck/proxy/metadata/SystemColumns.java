package dev.sideduck.proxy.metadata;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.replicator.Catalog;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;

/** The columns of information_schema's tables. */
final class SystemColumns {
    private static final Properties TEXT = load("information-schema.properties");
    private static final Map<String, TableSchema> MATCHING_CASE = parse(new Collation("utf8mb3_bin"));
    private static final Map<String, TableSchema> IGNORING_CASE = parse(Listing.SYSTEM_COLLATION);

    /** Those of MariaDB's further columns that drivers and ORMs read. */
    private static final Map<String, List<String>> MARIADB_COLUMNS =
            Map.of("COLUMNS", List.of("IS_GENERATED"), "CHECK_CONSTRAINTS", List.of("TABLE_NAME", "LEVEL"));

    static final List<String> RESERVED_WORDS =
            List.of(load("keywords.properties").getProperty("reserved").split("\\s+", -1));

    private SystemColumns() {}

    static Optional<TableSchema> find(String table, Catalog catalog) {
        TableSchema schema = byName(catalog).get(table.toUpperCase(Locale.ROOT));
        if (schema == null || catalog.source() == null || !catalog.source().mariaDb()) {
            return Optional.ofNullable(schema);
        }
        List<Column> columns = new ArrayList<>(schema.columns());
        MARIADB_COLUMNS
                .getOrDefault(schema.name().table(), List.of())
                .forEach(name -> columns.add(column(name, Listing.text(64), true)));
        return Optional.of(table(schema.name(), columns));
    }

    static Collection<TableSchema> all(Catalog catalog) {
        return byName(catalog).values();
    }

    static Column column(String name, ColumnType type, boolean nullable) {
        ColumnDefault none = nullable ? new ColumnDefault.Constant(null) : new ColumnDefault.None();
        return new Column(name, type, nullable, none, false, false, null, "");
    }

    static TableSchema table(TableName name, List<Column> columns) {
        return new TableSchema(name, columns, List.of(), List.of(), "", Listing.SYSTEM_COLLATION, "");
    }

    private static Map<String, TableSchema> byName(Catalog catalog) {
        return catalog.source() != null && catalog.source().ignoresTableNameCase() ? IGNORING_CASE : MATCHING_CASE;
    }

    private static Map<String, TableSchema> parse(Collation ofNames) {
        Map<String, TableSchema> tables = new TreeMap<>();
        for (String table : TEXT.stringPropertyNames()) {
            List<Column> columns = Arrays.stream(TEXT.getProperty(table).split("\\s+", -1))
                    .map(column -> column(column.replaceFirst("^\\W", ""), type(column.charAt(0), ofNames), true))
                    .toList();
            tables.put(table, table(new TableName(SessionState.INFORMATION_SCHEMA, table), columns));
        }
        return tables;
    }

    private static ColumnType type(char mark, Collation ofNames) {
        return switch (mark) {
            case '+' -> Listing.NUMBER;
            case '@' -> new ColumnType.DateTime(0);
            case '$' -> new ColumnType.Text(ColumnType.Size.VARYING, 64, ofNames);
            case '*' -> new ColumnType.Text(ColumnType.Size.REGULAR, 0xFFFF, Listing.SYSTEM_COLLATION);
            default -> Listing.text(256);
        };
    }

    private static Properties load(String resource) {
        try (InputStream in = Objects.requireNonNull(SystemColumns.class.getResourceAsStream(resource))) {
            Properties properties = new Properties();
            properties.load(in);
            return properties;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
