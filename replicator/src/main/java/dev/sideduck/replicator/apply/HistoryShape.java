package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.CascadeGraph;
import dev.sideduck.replicator.tables.HistoryTable;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.Codecs;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps a history table's columns fit for the rows to come, without losing a value. A column that the source dropped
 * stays; one whose new type cannot hold the old values is set aside under a numbered name.
 */
final class HistoryShape {

    private static final Collation COLLATION = new Collation("utf8mb4_bin");
    private static final ColumnType TEXT = new ColumnType.Text(ColumnType.Size.VARYING, 4000, COLLATION);

    /** The columns that come before the table's own. */
    static final List<Column> LEADING = List.of(
            column("_sequence", new ColumnType.Int(8, false, false, 20)),
            column("_operation", TEXT),
            column("_position", TEXT),
            column("_committed_at", new ColumnType.Timestamp(6)),
            column("_note", TEXT));

    private final StoreConnection store;
    private final StoredTables tables;
    private final Charsets charsets;

    HistoryShape(StoreConnection store, StoredTables tables, Charsets charsets) {
        this.store = store;
        this.tables = tables;
        this.charsets = charsets;
    }

    private static Column column(String name, ColumnType type) {
        return new Column(name, type, true, new ColumnDefault.Constant(null), false, false, null, "");
    }

    /** The name that a source column has in the history. */
    static String nameOf(String column) {
        return LEADING.stream().anyMatch(leading -> leading.name().equalsIgnoreCase(column))
                ? column + "__source"
                : column;
    }

    StoredTable create(TableName source) {
        TableName name = new TableName(source.database(), source.table() + HistoryTable.SUFFIX);
        TableSchema schema = new TableSchema(name, LEADING, List.of(), List.of(), "InnoDB", COLLATION, "");
        StoredTable stored = new StoredTable(
                schema,
                tables.freeName(name),
                false,
                Set.of(),
                Set.of(TextFact.plainAscii("_operation"), TextFact.plainAscii("_position")));
        tables.create(schema, stored);
        return stored;
    }

    /** Drops the excluded columns, along with any values of theirs that were set aside. */
    StoredTable without(StoredTable history, List<String> excluded) {
        List<String> gone = history.schema().columns().stream()
                .filter(old -> !LEADING.contains(old)
                        && Stream.of(old.name(), old.name().replaceFirst("__(\\d+|source)$", ""))
                                .anyMatch(name -> CascadeGraph.indexOf(excluded, name) >= 0))
                .map(Column::name)
                .toList();
        TableSchema schema = Selection.without(history.schema(), gone);
        store.tables()
                .alter(
                        history.storedName(),
                        schema.columns().size(),
                        gone.stream()
                                .map(name -> "DROP COLUMN " + DuckSql.identifier(name))
                                .toList());
        return new StoredTable(schema, history.storedName(), false, history.datesAsText(), history.textFacts());
    }

    /** Makes room for the columns of {@code table}. */
    StoredTable fit(StoredTable history, StoredTable table) {
        List<String> clauses = new ArrayList<>();
        List<Column> columns = new ArrayList<>(history.schema().columns());
        Set<String> datesAsText = new HashSet<>(history.datesAsText());
        for (Column source : table.schema().columns()) {
            boolean asText = table.datesAsText().contains(source.name());
            String type = duckType(source, asText);
            int index = indexOf(columns, nameOf(source.name()));
            if (index >= 0) {
                Column old = columns.get(index);
                boolean sameType =
                        duckType(old, datesAsText.contains(old.name())).equals(type);
                if (sameType ? keepsMeaning(old.type(), source.type()) : widens(old.type(), source.type())) {
                    if (!sameType) {
                        clauses.add("ALTER COLUMN " + DuckSql.identifier(old.name()) + " TYPE " + type);
                    }
                    columns.set(index, column(old.name(), historic(source.type())));
                    continue;
                }
                String aside = freeName(columns, old.name());
                clauses.add("RENAME COLUMN " + DuckSql.identifier(old.name()) + " TO " + DuckSql.identifier(aside));
                columns.set(index, column(aside, old.type()));
                if (datesAsText.remove(old.name())) {
                    datesAsText.add(aside);
                }
            }
            clauses.add("ADD COLUMN "
                    + TableLayout.column(table.schema(), source, asText, charsets)
                            .named(nameOf(source.name()))
                            .declaration());
            columns.add(column(nameOf(source.name()), historic(source.type())));
            if (asText) {
                datesAsText.add(nameOf(source.name()));
            }
        }
        store.tables().alter(history.storedName(), columns.size(), clauses);
        TableSchema schema =
                new TableSchema(history.schema().name(), columns, List.of(), List.of(), "InnoDB", COLLATION, "");
        return new StoredTable(schema, history.storedName(), false, datesAsText, history.textFacts());
    }

    // Old rows may hold labels that an ENUM or a SET no longer has.
    private static ColumnType historic(ColumnType type) {
        return type instanceof ColumnType.Labelled labelled
                ? new ColumnType.Text(ColumnType.Size.REGULAR, 65_535, labelled.collation())
                : type;
    }

    private String duckType(Column column, boolean asText) {
        return Codecs.of(column, asText, charsets).duckType();
    }

    /** Whether values of one stored type still show in full under the new source type. */
    private static boolean keepsMeaning(ColumnType old, ColumnType current) {
        if (old instanceof ColumnType.Text || old instanceof ColumnType.Binary || old instanceof ColumnType.Int) {
            return old.getClass() == historic(current).getClass();
        }
        return old.equals(current) || widens(old, current);
    }

    private static boolean widens(ColumnType old, ColumnType current) {
        if (old instanceof ColumnType.Int from && current instanceof ColumnType.Int to) {
            return to.bytes() > from.bytes() && (from.unsigned() || !to.unsigned());
        }
        return old instanceof ColumnType.Decimal from
                && current instanceof ColumnType.Decimal to
                && !to.exceedsDuckDb()
                && to.scale() >= from.scale()
                && to.precision() - to.scale() >= from.precision() - from.scale();
    }

    private static String freeName(List<Column> columns, String name) {
        int number = 1;
        while (indexOf(columns, name + "__" + number) >= 0) {
            number++;
        }
        return name + "__" + number;
    }

    private static int indexOf(List<Column> columns, String name) {
        return CascadeGraph.indexOf(columns.stream().map(Column::name).toList(), name);
    }
}
