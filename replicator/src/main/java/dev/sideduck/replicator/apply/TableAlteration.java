package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.RowExpressions;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.ddl.SchemaChange;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import dev.sideduck.replicator.tables.Ids;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Repeats an ALTER TABLE on the copy: by DuckDB's own ALTER where that can do it, else by rewriting the table. */
final class TableAlteration {
    /** A new column and its values; {@code same} is the old column that holds them as they are. */
    private record Step(
            LayoutColumn column, String value, @Nullable LayoutColumn same, boolean constant) {}

    private final StoreConnection store;
    private final StoredTables tables;
    private final Charsets charsets;
    private final RowExpressions expressions;
    private final SourceServer server;

    TableAlteration(
            StoreConnection store,
            StoredTables tables,
            Charsets charsets,
            RowExpressions expressions,
            SourceServer server) {
        this.expressions = expressions;
        this.server = server;
        this.store = store;
        this.tables = tables;
        this.charsets = charsets;
    }

    StoredTable apply(StoredTable old, SchemaChange.AlterTable change) {
        Set<String> datesAsText = new HashSet<>();
        for (int i = 0; i < change.origins().size(); i++) {
            if (change.origins().get(i) instanceof SchemaChange.Kept kept
                    && old.datesAsText().stream().anyMatch(kept.oldName()::equalsIgnoreCase)) {
                datesAsText.add(change.after().columns().get(i).name());
            }
        }
        StoredTable altered = tables.describe(change.after(), old.storedName(), datesAsText);
        TableLayout before = TableLayout.of(old.schema(), old, charsets);
        Set<TextFact> textFacts = new HashSet<>(altered.textFacts());
        TableLayout after = TableLayout.of(change.after(), altered, charsets);
        List<Step> steps = after.columns().stream()
                .map(column -> step(column, change.origins().get(column.sourceIndex()), old, before, textFacts))
                .toList();
        if (keepsOrder(steps) && !outdatesSpacers(before, after)) {
            alterColumns(before, steps);
        } else {
            TableLayout scratch = after.in(StoredTables.stagingName(old.storedName(), Ids.next()));
            String values = steps.stream()
                    .map(step -> "CAST(" + step.value() + " AS "
                            + step.column().codec().duckType() + ")")
                    .collect(Collectors.joining(", "));
            store.tables().create(scratch);
            new TableRows(store, scratch).insert("SELECT " + values + " FROM " + old.sqlName() + " t");
            tables.drop(old);
            store.tables().move(scratch.storedName(), old.storedName());
        }
        return altered.withTextFacts(textFacts).withStorage(List.of(), old.sortedBy());
    }

    private Step step(
            LayoutColumn column,
            SchemaChange.Origin origin,
            StoredTable old,
            TableLayout before,
            Set<TextFact> textFacts) {
        if (origin instanceof SchemaChange.Filled filled) {
            return new Step(column, column.constant(filled.text(), textFacts), null, true);
        }

        if (origin instanceof SchemaChange.Computed computed) {
            String value = expressions
                    .value(server, old, computed.expression(), column.definition())
                    .orElseThrow(() -> new UndecodableException(
                            "the source computed the values of the new column " + column.name()));
            textFacts.removeIf(fact -> fact.column().equals(column.name())
                    && store.count(old.sqlName() + " t WHERE " + fact.kind().isBrokenBy(value)) > 0);
            return new Step(column, value, null, false);
        }
        LayoutColumn source = before.column(Objects.requireNonNull(oldName(origin)))
                .orElseThrow(() -> new UndecodableException("column " + column.name() + " was not replicated before"));
        if (old.datesAsText().contains(source.name())
                && !source.definition().type().equals(column.definition().type())) {
            throw new UndecodableException("column " + column.name() + " holds impossible dates and changed its type");
        }
        boolean wasText = source.codec().duckType().equals("VARCHAR")
                || source.codec().duckType().equals("JSON");
        textFacts.removeIf(fact -> fact.column().equals(column.name())
                && (wasText
                        ? !old.textFacts().contains(new TextFact(source.name(), fact.kind()))
                        : fact.kind() != TextFact.Kind.PLAIN_ASCII));
        String value = "t." + source.sqlName();
        if (origin instanceof SchemaChange.Shifted shifted) {
            return new Step(
                    column, "CAST(" + value + " AS TIMESTAMP) + to_seconds(" + shifted.seconds() + ")", null, false);
        } else if (origin instanceof SchemaChange.Padded
                && column.definition().type() instanceof ColumnType.Binary binary) {
            return new Step(
                    column,
                    value + " || from_hex(repeat('00', " + binary.length() + " - octet_length(" + value + ")))",
                    null,
                    false);
        }
        return new Step(
                column, value, source.codec().duckType().equals(column.codec().duckType()) ? source : null, false);
    }

    /** Null for a new column. */
    static @Nullable String oldName(SchemaChange.Origin origin) {
        if (origin instanceof SchemaChange.Kept kept) {
            return kept.oldName();
        } else if (origin instanceof SchemaChange.Padded padded) {
            return padded.oldName();
        }
        return origin instanceof SchemaChange.Shifted shifted ? shifted.oldName() : null;
    }

    /** Spacers are found by their row's key or, without one, by all its values. */
    private boolean outdatesSpacers(TableLayout before, TableLayout after) {
        return store.tables().hasSpacers(before.storedName())
                && !(after.mayHoldLongRows() && identity(before).equals(identity(after)));
    }

    private static List<String> identity(TableLayout layout) {
        return (layout.key().isEmpty() ? layout.columns() : layout.key())
                .stream().map(LayoutColumn::name).toList();
    }

    /** Whether old columns stay in their order and type, and new ones come last. */
    private static boolean keepsOrder(List<Step> steps) {
        int previous = -1;
        for (Step step : steps) {
            int place = step.same() != null ? step.same().sourceIndex() : Integer.MAX_VALUE;
            if (place < previous || (step.same() == null && !step.constant())) {
                return false;
            }
            previous = place;
        }
        return true;
    }

    // New and renamed columns pass through a spare name, since their final one may still be in use.
    private void alterColumns(TableLayout before, List<Step> steps) {
        List<String> clauses = new ArrayList<>();
        List<String> finalNames = new ArrayList<>();
        for (Step step : steps) {
            if (step.same() != null && step.same().name().equals(step.column().name())) {
                continue;
            }
            String spare = "_sideduck_" + Ids.next();
            if (step.same() != null) {
                clauses.add("RENAME COLUMN " + step.same().sqlName() + " TO " + spare);
            } else {
                clauses.add(
                        "ADD COLUMN " + step.column().named(spare).declaration() + " DEFAULT (" + step.value() + ")");
                clauses.add("ALTER COLUMN " + spare + " DROP DEFAULT");
            }
            finalNames.add("RENAME COLUMN " + spare + " TO " + step.column().sqlName());
        }
        before.columns().stream()
                .filter(column -> steps.stream().noneMatch(step -> column.equals(step.same())))
                .forEach(column -> clauses.add("DROP COLUMN " + column.sqlName()));
        clauses.addAll(finalNames);
        store.tables().alter(before.storedName(), steps.size(), clauses);
    }
}
