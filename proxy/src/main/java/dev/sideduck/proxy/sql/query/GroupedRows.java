package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.AggregateCall;
import dev.sideduck.proxy.sql.function.AggregatedRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of GROUP BY or DISTINCT: a subquery with one column for each key and each aggregate, over one with a column for
 * each of their inputs. All that comes later reads those columns, so DuckDB never has to see that two expressions are
 * the same.
 */
final class GroupedRows implements AggregatedRows {
    private final List<Expr> keys;
    private final boolean rollup;
    private final RowOrder rowOrder;
    private final Progress progress;
    private final GroupInputs inputs;
    private final String alias;
    private final List<Expr> keyInputs = new ArrayList<>();
    private final List<String> distinctions = new ArrayList<>();
    private final Map<AggregateCall, Integer> calls = new LinkedHashMap<>();

    GroupedRows(List<Expr> keys, boolean rollup, RowOrder rowOrder, Progress progress) {
        this.keys = keys;
        this.rollup = rollup;
        this.rowOrder = rowOrder;
        this.progress = progress;
        inputs = new GroupInputs(progress.newAlias());
        alias = progress.newAlias();
        Set<Term> grouped = keys.stream().filter(Expr::isColumn).map(Expr::term).collect(Collectors.toSet());
        for (Expr key : keys) {
            // Each key gets a column of its own, as a rollup tells equal keys apart.
            Expr input = key.carriedBy(inputs.add(key.carrier())).withLetters(key.letters());
            keyInputs.add(input);
            distinctions.add(
                    key.kind() == Kind.NULL
                            ? QueryBlock.key(key)
                            : comesFromOneRow(key, grouped) ? input.carrier() : Keys.distinction(input));
        }
    }

    /** Where the keys identify a table's row, its text has one spelling in each group and needs no collation. */
    private boolean comesFromOneRow(Expr key, Set<Term> grouped) {
        StoredScan scan = progress.scanOf(key);
        return !rollup
                && key.kind() == Kind.TEXT
                && scan != null
                && scan.uniqueKeys().stream().anyMatch(grouped::containsAll);
    }

    /** A value of the rows as a plain column, which an aggregate may use as often as it needs. */
    Expr input(Expr value) {
        return inputs.column(value);
    }

    /** An estimate, which is infinite unless statistics tell of all that the keys read. */
    double mostGroups() {
        return new DistinctEstimate(progress).withLeavesOf(keys).count();
    }

    private ColumnRef column(AggregateCall call) {
        calls.putIfAbsent(call, keys.size() + calls.size());
        return new ColumnRef(alias, "c" + calls.get(call), false);
    }

    /** Stands for the groups, in the tree of a value that is computed from them. */
    Expr anyColumn() {
        return Literals.integer(0).carriedBy(new ColumnRef(alias, "c0", false));
    }

    @Override
    public String result(AggregateCall call) {
        return column(call).sql();
    }

    @Override
    public @Nullable String position() {
        return progress.hasFewRows() ? exactPosition() : null;
    }

    /** A value that sorts as MySQL reads the rows, however many they are. */
    String exactPosition() {
        return inputs.column(rowOrder.position()).sql();
    }

    @Override
    public boolean arriveInOrder() {
        return false;
    }

    /** The group's value of a key. */
    Expr key(int index) {
        Expr value = keyInputs.get(index);
        if (value.kind() == Kind.NULL || distinctions.get(index).equals(value.carrier())) {
            return value.carriedBy(new ColumnRef(alias, "c" + index, false)).withNullable(rollup || value.nullable());
        }
        ColumnRef spelling = column(spelling(index));
        return rollup
                ? value.carriedBy(Sql.when(rolledUp(index).sql() + " = 0", spelling.sql()))
                        .withTerm(new Term.Aggregation("GROUPING", List.of(value.carriedBy(spelling))))
                        .withNullable(true)
                : value.carriedBy(spelling);
    }

    /**
     * MySQL shows the first row's spelling of a key. Among many rows, the first of the key's own table stands in for it, or else
     * the lowest bytes.
     */
    private AggregateCall spelling(int index) {
        String position = position();
        Set<ColumnRef> columns = keys.get(index).columns();
        boolean ofOneTable = keys.get(index).isScalar()
                && columns.stream().map(ColumnRef::table).distinct().count() == 1;
        StoredScan scan = ofOneTable ? progress.scanOf(columns.iterator().next()) : null;
        String number = scan != null ? scan.rowNumber() : rowOrder.rowNumber();
        if (position == null && number != null) {
            position = inputs.column(Sql.call("coalesce", number, 0)).sql();
        }
        String value = keyInputs.get(index).carrier();
        return position == null ? AggregateCall.of("min", value) : AggregateCall.of("arg_min_null", value, position);
    }

    /** 1 in the rows that sum up over a key, else 0. */
    Expr rolledUp(int index) {
        ColumnRef column = column(AggregateCall.of("grouping", distinctions.get(index)));
        return Expr.of(column.sql(), Types.bigint(2), false).withTerm(column);
    }

    /** A value in the group's first row. Any row will do if the keys determine it. */
    Expr first(Expr value, boolean determined) {
        Expr input = input(value);
        return input.carriedBy(column(
                determined
                        ? AggregateCall.of("first", input.carrier())
                        : AggregateCall.of("arg_min_null", input.carrier(), exactPosition())));
    }

    /** MySQL finds groups in the order of their first rows, unless an index or an aggregate such as GROUP_CONCAT sorts them. */
    RowOrder order() {
        if (keys.isEmpty()) {
            return RowOrder.NONE;
        }
        StoredScan scan = progress.scanOf(keys.get(0));
        boolean indexed = scan != null && scan.isIndexed((ColumnRef) keys.get(0).term(), true);
        boolean sorted = calls.keySet().stream()
                .anyMatch(call -> call.distinct() || call.function().matches("string_agg|list|listagg"));
        boolean ordered = !rowOrder.asked().isEmpty();
        if (!rollup && !indexed && !sorted && (ordered || progress.hasFewRows())) {
            List<RowOrder.SortKey> first =
                    List.of(RowOrder.SortKey.ascending(result(AggregateCall.of("min", exactPosition()))));
            // The order of a derived table shows in that of its groups.
            return new RowOrder(ordered ? first : List.of(), first);
        }
        List<Expr> values = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            if (rollup) {
                values.add(rolledUp(i));
            }
            Expr key = key(i);
            boolean exact = key.kind() == Kind.TEXT
                    && progress.hasFewRows()
                    && (sorted || key.type() instanceof ColumnType.Labelled);
            values.add(exact ? Expr.of(Keys.order(key), Types.bigint(21), true) : key);
        }
        List<RowOrder.SortKey> byKeys = RowOrder.byValues(values);
        // Applications such as Matomo rely on that sort, so the client gets it even without ORDER BY.
        return new RowOrder(sorted ? byKeys : List.of(), byKeys);
    }

    /** Whether nothing is asked but the maximum of this value over all rows. */
    boolean asksOnlyForMaximum(Expr value) {
        return keys.isEmpty()
                && inputs.has(value)
                && calls.keySet()
                        .equals(Set.of(AggregateCall.of(
                                "max", inputs.column(value.carrier()).sql())));
    }

    /** The FROM clause that reads the groups; call it once every column has been asked for. */
    String from(String rows, boolean keepsEmptyTotal) {
        if (keys.isEmpty() && calls.isEmpty()) {
            column(AggregateCall.of("count", "*"));
        }
        boolean collated = IntStream.range(0, keys.size())
                .anyMatch(i -> !distinctions.get(i).equals(keyInputs.get(i).carrier()));
        PartialGroups parts = PartialGroups.worthwhile(keys, collated, calls.keySet(), inputs, progress);
        List<String> columns = new ArrayList<>(distinctions);
        calls.keySet().forEach(call -> columns.add(parts == null ? call.sql() : parts.merged(call, isOfKey(call))));
        String values = inputs.select(rows);
        String positions = IntStream.rangeClosed(1, keys.size())
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(", "));
        String groupBy = rollup
                ? " GROUP BY ROLLUP (" + positions + ")" + (keepsEmptyTotal ? "" : " HAVING count(*) > 0")
                : keys.isEmpty() ? "" : " GROUP BY " + positions;
        return " FROM (SELECT " + QueryBlock.aliased(columns) + " FROM ("
                + (parts == null ? values : parts.over(values)) + ") AS " + inputs.alias() + groupBy + ") AS " + alias;
    }

    private boolean isOfKey(AggregateCall call) {
        return keyInputs.stream()
                .anyMatch(key -> key.carrier().equals(call.arguments().get(0)));
    }
}
