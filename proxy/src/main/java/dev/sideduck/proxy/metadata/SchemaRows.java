package dev.sideduck.proxy.metadata;

import static dev.sideduck.proxy.result.Listing.row;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.protocol.mysql.ColumnDefinition;
import dev.sideduck.proxy.result.ColumnFlags;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.StoredTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of information_schema. What the copy does not know, such as sizes and times, is NULL. */
record SchemaRows(VisibleSchema visible) {
    static final String CATALOG = "def";
    private static final int DEFAULT_COLUMN = 5;

    /** The rows of one table, about the tables that are wanted. */
    List<List<Value>> of(String table, Predicate<TableName> wanted) {
        KeyRows keys = new KeyRows(visible);
        Stream<List<Value>> rows = switch (table) {
            case "SCHEMATA" -> schemata();
            case "TABLES" -> tables(wanted);
            case "COLUMNS" ->
                visible.names(wanted)
                        .flatMap(name -> visible.schemaIfKnown(name).stream())
                        .flatMap(this::columnsInSourceForm);
            case "VIEWS" -> views(wanted);
            case "STATISTICS" -> visible.baseTables(wanted).flatMap(keys::statistics);
            case "KEY_COLUMN_USAGE" -> visible.baseTables(wanted).flatMap(keys::keyColumns);
            case "TABLE_CONSTRAINTS" -> visible.baseTables(wanted).flatMap(keys::constraints);
            case "REFERENTIAL_CONSTRAINTS" -> visible.baseTables(wanted).flatMap(keys::references);
            case "COLLATIONS" -> collations();
            case "COLLATION_CHARACTER_SET_APPLICABILITY" -> collations().map(row -> row.subList(0, 2));
            case "CHARACTER_SETS" -> characterSets();
            case "KEYWORDS" -> SystemColumns.RESERVED_WORDS.stream().map(word -> row(word, 1));
            case "ENGINES" -> Stream.of(row("InnoDB", "DEFAULT", "A copy in DuckDB", "YES", "NO", "YES"));
            default -> Stream.empty();
        };
        return rows.toList();
    }

    List<List<Value>> columns(TableSchema table) {
        List<List<Value>> rows = new ArrayList<>();
        for (Column column : table.columns()) {
            TypeFacts type = TypeFacts.of(column.type(), source());
            Collation collation = type.collation();
            rows.add(row(
                    CATALOG,
                    table.name().database(),
                    table.name().table(),
                    column.name(),
                    rows.size() + 1,
                    ColumnText.shownDefault(column, source()),
                    column.nullable() ? "YES" : "NO",
                    type.name(),
                    type.characters(),
                    type.octets(),
                    type.precision(),
                    type.scale(),
                    type.fractionDigits(),
                    collation == null ? null : collation.charset(),
                    collation == null ? null : collation.name(),
                    type.full(),
                    key(ColumnFlags.of(table, column.name())),
                    ColumnText.extra(column, source()),
                    "select",
                    column.comment(),
                    column.defaultValue() instanceof ColumnDefault.Generated generated ? generated.sql() : "",
                    column.type() instanceof ColumnType.Geometry geometry ? geometry.srid() : null));
        }
        return rows;
    }

    /** MariaDB has one more column, and writes defaults as SQL. */
    private Stream<List<Value>> columnsInSourceForm(TableSchema table) {
        List<List<Value>> rows = columns(table);
        SourceServer source = source();
        for (int i = 0; source != null && source.mariaDb() && i < rows.size(); i++) {
            Column column = table.columns().get(i);
            String sql = ColumnText.defaultAsMariaDbSql(column, source);
            rows.get(i).set(DEFAULT_COLUMN, sql == null ? Value.NULL : Value.of(sql));
            rows.get(i).add(Value.of(column.defaultValue() instanceof ColumnDefault.Generated ? "ALWAYS" : "NEVER"));
        }
        return rows.stream();
    }

    private static String key(int flags) {
        if ((flags & ColumnDefinition.PRIMARY_KEY) != 0) {
            return "PRI";
        }
        return (flags & ColumnDefinition.UNIQUE_KEY) != 0
                ? "UNI"
                : (flags & ColumnDefinition.MULTIPLE_KEY) != 0 ? "MUL" : "";
    }

    private Stream<List<Value>> schemata() {
        return visible.databases().entrySet().stream()
                .map(database -> row(
                        CATALOG,
                        database.getKey(),
                        database.getValue().charset(),
                        database.getValue().name(),
                        null,
                        "NO"));
    }

    private Stream<List<Value>> tables(Predicate<TableName> wanted) {
        Map<TableName, Long> counts = visible.replica().status().tables().stream()
                .collect(Collectors.toMap(ReplicaStatus.Table::name, ReplicaStatus.Table::rows));
        return visible.names(wanted).map(name -> {
            StoredTable stored = visible.catalog().tables().get(name);
            TableSchema table = stored == null ? null : stored.schema();
            boolean view = visible.catalog().views().containsKey(name);
            List<Value> row = row(
                    CATALOG,
                    name.database(),
                    name.table(),
                    table != null ? "BASE TABLE" : view ? "VIEW" : "SYSTEM VIEW",
                    table == null ? null : table.engine(),
                    view ? null : (Object) 10,
                    null,
                    visible.user().mayReadWhole(name) ? counts.get(name) : null);
            row.addAll(Collections.nCopies(9, Value.NULL));
            row.addAll(
                    table == null
                            ? row(null, null, null, view ? "VIEW" : "")
                            : row(table.defaultCollation().name(), null, "", table.comment()));
            return row;
        });
    }

    private Stream<List<Value>> views(Predicate<TableName> wanted) {
        return visible.views(wanted)
                .map(view -> row(
                        CATALOG,
                        view.name().database(),
                        view.name().table(),
                        view.select(),
                        "NONE",
                        "NO",
                        "",
                        CreateView.security(view),
                        view.connectionCollation().charset(),
                        view.connectionCollation().name()));
    }

    private Stream<List<Value>> collations() {
        SourceServer source = source();
        return source == null
                ? Stream.empty()
                : source.collations().entrySet().stream()
                        .sorted(Comparator.comparing(entry -> entry.getValue().name()))
                        .map(entry -> row(
                                entry.getValue().name(),
                                entry.getValue().charset(),
                                entry.getKey(),
                                source.defaultCollations().containsValue(entry.getValue()) ? "Yes" : "",
                                "Yes",
                                null,
                                entry.getValue().padsSpaces() ? "PAD SPACE" : "NO PAD"));
    }

    private Stream<List<Value>> characterSets() {
        SourceServer source = source();
        return source == null
                ? Stream.empty()
                : source.defaultCollations().values().stream()
                        .sorted(Comparator.comparing(Collation::charset))
                        .map(collation ->
                                row(collation.charset(), collation.name(), "", TypeFacts.maxBytes(collation)));
    }

    private @Nullable SourceServer source() {
        return visible.catalog().source();
    }
}
