package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.mysql.syntax.Tokens;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.CollationKeys;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import dev.sideduck.replicator.tables.CascadeGraph;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The rows of a child table that refer to some parent keys, and the SQL for one action on them. */
final class ChildRows {
    private static final String CHANGED = "changed_children";

    private final StoreConnection store;
    private final TableWriter table;
    private final ForeignKey key;
    private final ForeignKey.Action action;
    private final boolean deleted;
    private final String keys;
    private final String matches;
    // In the order of the columns, as one may use those before it.
    private final Map<LayoutColumn, String> recomputed = new LinkedHashMap<>();

    ChildRows(
            StoreConnection store,
            TableWriter table,
            ForeignKey key,
            String keys,
            ForeignKey.Action action,
            boolean deleted,
            Function<Column, Optional<String>> generator) {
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
            conditions.add(CollationKeys.exact(
                            column.definition(),
                            "t." + column.sqlName(),
                            table.textFacts().contains(TextFact.plainAscii(column.name())))
                    + " = " + CollationKeys.exact(column.definition(), part("old", i, column), false));
        }
        this.matches = conditions.toString();
        if (!deleted) {
            findGenerated(generator);
        }
    }

    /** MySQL computes a VIRTUAL column when it is read, so it changes with the key that it uses. */
    private void findGenerated(Function<Column, Optional<String>> generator) {
        List<String> changed = new ArrayList<>(key.columns());
        for (Column column : table.layout().source().columns()) {
            if (column.defaultValue() instanceof ColumnDefault.Generated generated && uses(generated, changed)) {
                changed.add(column.name());
                table.layout()
                        .column(column.name())
                        .ifPresent(stored -> recomputed.put(
                                stored,
                                generator
                                        .apply(column)
                                        .orElseThrow(() -> new UndecodableException(
                                                "a foreign-key action changed its generated column "
                                                        + column.name()))));
            }
        }
    }

    private static boolean uses(ColumnDefault.Generated generated, List<String> columns) {
        return Tokens.of(generated.text(), new Syntax(false, 0, SqlMode.DEFAULT)).list().stream()
                .anyMatch(token -> CascadeGraph.indexOf(columns, token.text()) >= 0);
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
        TableLayout layout = table.layout();
        Removal gone = Removal.Matching.any(keys + " k", matches);
        if (deleted) {
            return table.write(new ChangeSet.Rows(layout, ChangeSet.Cause.UNLOGGED, gone, List.of()));
        }
        TableRows.Stash changed = new TableRows(store, layout).stash(CHANGED, newRows(), null);
        boolean keepsKey = !layout.key().isEmpty()
                && layout.key().stream().allMatch(column -> CascadeGraph.indexOf(key.columns(), column.name()) < 0);
        ChangeSet.Cause cause = keepsKey ? ChangeSet.Cause.UNLOGGED_UPDATE : ChangeSet.Cause.UNLOGGED;
        return changed.rows() == 0
                ? 0
                : table.write(new ChangeSet.Rows(
                        layout, cause, gone, List.of(new Addition.Selected(changed.select(), null))));
    }

    // Only one key changes at a time, but a deleted key can be listed twice.
    private String newRows() {
        String values = table.layout().columns().stream()
                .map(column -> newValue(column.name()) + " AS " + column.sqlName())
                .collect(Collectors.joining(", "));
        String rows = "SELECT " + values + (action == ForeignKey.Action.SET_NULL ? fromOnce() : from());
        for (Map.Entry<LayoutColumn, String> column : recomputed.entrySet()) {
            rows = "SELECT * REPLACE (CAST(" + column.getValue() + " AS "
                    + column.getKey().codec().duckType() + ") AS "
                    + column.getKey().sqlName() + ") FROM (" + rows + ") t";
        }
        return rows;
    }

    private String fromOnce() {
        return " FROM " + table.layout().sqlName() + " t SEMI JOIN " + keys + " k ON " + matches;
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
}
