package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The rows of a child table that refer to some parent keys, and the SQL for one action on them. */
final class ChildRows {
    private static final String CHANGED = "changed_children";

    // Among plain ASCII texts these ignore letter case and nothing else.
    private static final Pattern ONLY_IGNORES_CASE =
            Pattern.compile(".*_(general|unicode|unicode_520|swedish|(0900|uca1400)(_nopad)?_a[is])(_nopad)?_ci");

    private final StoreConnection store;
    private final TableWriter table;
    private final ForeignKey key;
    private final ForeignKey.Action action;
    private final boolean deleted;
    private final String keys;
    private final String matches;

    ChildRows(
            StoreConnection store,
            TableWriter table,
            ForeignKey key,
            String keys,
            ForeignKey.Action action,
            boolean deleted) {
        if (action == ForeignKey.Action.SET_DEFAULT) {
            throw new UndecodableException("foreign key " + key.name() + " sets a default");
        }
        this.store = store;
        this.table = table;
        this.key = key;
        this.action = action;
        this.deleted = deleted;
        this.keys = keys;
        StringJoiner conditions = new StringJoiner(" AND ");
        for (int i = 0; i < key.columns().size(); i++) {
            LayoutColumn column = column(key.columns().get(i));
            UnaryOperator<String> comparable = comparable(column, "old[" + (i + 1) + "]");
            conditions.add(
                    comparable.apply("t." + column.sqlName()) + " = " + comparable.apply(part("old", i, column)));
        }
        this.matches = conditions.toString();
    }

    boolean areDeleted() {
        return deleted;
    }

    boolean haveColumns(List<String> names) {
        return names.stream().allMatch(name -> table.layout().column(name).isPresent());
    }

    /** Saves the old and new values of columns that the next level refers to. */
    void stashKeys(String into, List<String> columns) {
        String newKey = deleted ? ChildActions.NO_KEY : asText(columns, this::newValue);
        store.stash(
                into,
                "SELECT DISTINCT " + asText(columns, name -> "t." + column(name).sqlName()) + " AS old, " + newKey
                        + " AS new" + from());
    }

    /** Runs the action and returns the number of rows concerned. */
    long change() {
        TableRows stored = new TableRows(store, table.layout());
        if (deleted) {
            long rows = stored.delete(keys + " k", matches);
            table.deleted(rows);
            return rows;
        }
        TableRows.Stash stash = stored.stash(CHANGED, newRows(), null);
        long rows = stash.rows();
        if (rows > 0) {
            stored.delete(keys + " k", matches);
            stored.insert(stash.select());
            if (action == ForeignKey.Action.CASCADE) {
                List<String> changed =
                        key.columns().stream().map(part -> column(part).name()).toList();
                table.textFacts()
                        .removeIf(fact ->
                                changed.contains(fact.column()) && !holds(fact.kind(), "array_to_string(new, '')"));
            }
        }
        return rows;
    }

    /** Tells the coming change as operations, each with a SELECT of its rows. */
    void describe(BiConsumer<String, String> operations) {
        boolean keepsKey = !deleted
                && !table.layout().key().isEmpty()
                && table.layout().key().stream()
                        .allMatch(column -> CascadeGraph.indexOf(key.columns(), column.name()) < 0);
        if (!keepsKey) {
            operations.accept("delete", "SELECT t.*" + fromOnce());
        }
        if (!deleted) {
            operations.accept(keepsKey ? "update" : "insert", newRows());
        }
    }

    // Only one key changes at a time, but a deleted key can be listed twice.
    private String newRows() {
        String values = table.layout().columns().stream()
                .map(column -> newValue(column.name()))
                .collect(Collectors.joining(", "));
        return "SELECT " + values + (action == ForeignKey.Action.SET_NULL ? fromOnce() : from());
    }

    private String fromOnce() {
        return " FROM " + table.layout().sqlName() + " t SEMI JOIN " + keys + " k ON " + matches;
    }

    static boolean onlyIgnoresCase(Collation collation) {
        return ONLY_IGNORES_CASE.matcher(collation.name()).matches();
    }

    private String from() {
        return " FROM " + table.layout().sqlName() + " t JOIN " + keys + " k ON " + matches;
    }

    private String newValue(String name) {
        LayoutColumn column = column(name);
        int index = CascadeGraph.indexOf(key.columns(), name);
        if (index < 0) {
            return "t." + column.sqlName();
        }
        return action == ForeignKey.Action.SET_NULL
                ? "CAST(NULL AS " + column.codec().duckType() + ")"
                : part("new", index, column);
    }

    private static String part(String list, int index, LayoutColumn column) {
        return "CAST(k." + list + "[" + (index + 1) + "] AS " + column.codec().duckType() + ")";
    }

    private static String asText(List<String> columns, UnaryOperator<String> value) {
        return columns.stream()
                .map(name -> "CAST(" + value.apply(name) + " AS VARCHAR)")
                .collect(Collectors.joining(", ", "[", "]"));
    }

    private LayoutColumn column(String name) {
        return table.layout()
                .column(name)
                .orElseThrow(() -> new UndecodableException("a foreign-key action used the excluded column " + name));
    }

    /** What makes two values equal exactly when the column's collation does. */
    private UnaryOperator<String> comparable(LayoutColumn column, String keyPart) {
        if (!(column.definition().type() instanceof ColumnType.Text text)) {
            return value -> value;
        }
        UnaryOperator<String> trimmed = value -> text.collation().padsSpaces() ? "rtrim(" + value + ", ' ')" : value;
        if (text.collation().name().endsWith("_bin")) {
            return trimmed;
        } else if (onlyIgnoresCase(text.collation())
                && table.textFacts().contains(TextFact.plainAscii(column.name()))
                && holds(TextFact.Kind.PLAIN_ASCII, keyPart)) {
            return value -> "lower(" + trimmed.apply(value) + ")";
        }
        throw new UndecodableException("foreign key " + key.name() + " compares text under "
                + text.collation().name());
    }

    private boolean holds(TextFact.Kind fact, String expression) {
        return store.count(keys + " WHERE " + fact.isBrokenBy(expression)) == 0;
    }
}
