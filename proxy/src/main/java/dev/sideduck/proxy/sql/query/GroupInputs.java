package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.proxy.sql.function.AggregateCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The subquery that has a column for each value that grouping reads from the rows. */
final class GroupInputs {
    private final String alias;
    private final List<String> columns = new ArrayList<>();
    private final Map<String, ColumnRef> bySql = new HashMap<>();
    private final Map<String, Expr> byName = new HashMap<>();
    private final Pattern reference;

    GroupInputs(String alias) {
        this.alias = alias;
        reference = Pattern.compile("\\b" + alias + "\\.(c\\d++)");
    }

    String alias() {
        return alias;
    }

    /** A column that nothing else shares. */
    ColumnRef add(String sql) {
        columns.add(sql);
        return new ColumnRef(alias, "c" + (columns.size() - 1), false);
    }

    ColumnRef column(String sql) {
        return bySql.computeIfAbsent(sql, this::add);
    }

    /** A value of the rows as a plain column, which an aggregate may use as often as it needs. */
    Expr column(Expr value) {
        if (value.constant() != null) {
            return value;
        }
        ColumnRef column = column(value.carrier());
        byName.putIfAbsent(column.name(), value);
        return value.carriedBy(column)
                .withShown(value.shown() == null ? null : column(value.shown()).sql())
                .withLetters(value.letters());
    }

    boolean has(Expr value) {
        return bySql.containsKey(value.carrier());
    }

    /** The values that a call reads, by their columns' names. Of those that were given as SQL, nothing is known. */
    Map<String, Expr> readBy(AggregateCall call) {
        Map<String, Expr> read = new LinkedHashMap<>();
        reference
                .matcher(call.sql())
                .results()
                .forEach(found ->
                        read.put(found.group(1), byName.getOrDefault(found.group(1), Expr.bool("unknown", true))));
        return read;
    }

    String select(String rows) {
        return "SELECT " + QueryBlock.aliased(columns.isEmpty() ? List.of("1") : columns) + rows;
    }
}
