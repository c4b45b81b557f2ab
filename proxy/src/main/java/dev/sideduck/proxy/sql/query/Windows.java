package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.Query.Window;
import dev.sideduck.proxy.sql.query.Scope.Clause;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Translates OVER. */
final class Windows {
    private static final Set<String> UNITS =
            Set.of("MICROSECOND", "SECOND", "MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "QUARTER", "YEAR");

    private static final Set<String> COUNT_ROWS = Set.of("ROW_NUMBER", "NTILE", "LAG", "LEAD");
    private static final Set<String> RANKS = Set.of("RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST");

    private final ExpressionBinder expressions;

    Windows(ExpressionBinder expressions) {
        this.expressions = expressions;
    }

    String over(String function, Window written, Scope outer) {
        if (outer.clause() != Clause.SELECT && outer.clause() != Clause.ORDER) {
            throw QueryException.notSupported("a window function in the " + outer.clause().title);
        }
        Window window = resolved(written, outer.selectList().windows());
        Scope scope = outer.in(Clause.ARGUMENT, outer.grouping());
        List<String> clauses = new ArrayList<>();
        if (!window.partition().isEmpty()) {
            clauses.add(expressions.bind(window.partition(), scope).stream()
                    .map(value -> RuntimeErrors.withoutVolatility(QueryBlock.key(value)))
                    .collect(Collectors.joining(", ", "PARTITION BY ", "")));
        }
        Query.Frame frame = window.frame();
        boolean byDistance = frame != null
                && !frame.rows()
                && (frame.start().distance() != null || frame.end().distance() != null);
        List<Expr> values =
                expressions.bind(window.order().stream().map(Query.Order::node).toList(), scope);
        if ((byDistance && values.size() != 1) || window.order().stream().anyMatch(entry -> entry.position() != null)) {
            throw QueryException.notSupported("this ORDER BY in a window");
        }
        boolean byRows = frame == null ? COUNT_ROWS.contains(function) : frame.rows() && !RANKS.contains(function);
        List<String> keys = new ArrayList<>();
        for (Expr value : values) {
            if (!byRows
                    && value.kind().isString()
                    && !value.readsRows()
                    && window.order().get(keys.size()).node() instanceof Node.Call) {
                // MySQL may then fail to find a row among its own peers.
                throw QueryException.notSupported("a window that is ordered by a computed constant string");
            }
            String key = byDistance
                    ? measurable(value)
                    : value.kind() == Kind.NULL ? QueryBlock.key(value) : Keys.order(value);
            keys.add(RuntimeErrors.withoutVolatility(key)
                    + (window.order().get(keys.size()).descending() ? " DESC" : ""));
        }
        if (byRows || (frame == null && function.equals("FIRST_VALUE"))) {
            // These tell peers apart, and must do so in the same way each time.
            Set<String> settled =
                    values.stream().filter(Expr::isColumn).map(Expr::carrier).collect(Collectors.toSet());
            outer.order().keys().stream()
                    .filter(key -> key.column() == null || !settled.contains(key.column()))
                    .forEach(key -> keys.add(key.toString()));
        }
        if (!keys.isEmpty()) {
            clauses.add("ORDER BY " + String.join(", ", keys));
        }
        if (frame != null) {
            Expr measured = byDistance ? values.get(0) : Expr.NULL;
            clauses.add((frame.rows() ? "ROWS" : "RANGE") + " BETWEEN " + bound(frame.start(), measured) + " AND "
                    + bound(frame.end(), measured));
        }
        return " OVER (" + String.join(" ", clauses) + ")";
    }

    private static Window resolved(Window written, List<Query.NamedWindow> named) {
        Window window = written;
        for (int step = 0; window.base() != null; step++) {
            String name = window.base();
            Window base = named.stream()
                    .filter(entry -> entry.name().equalsIgnoreCase(name))
                    .map(Query.NamedWindow::window)
                    .findFirst()
                    .orElse(null);
            if (base == null
                    || step > named.size()
                    || !window.partition().isEmpty()
                    || (!window.order().isEmpty() && !base.order().isEmpty())) {
                throw QueryException.notSupported("this use of the window '" + name + "'");
            }
            window = new Window(
                    base.base(),
                    base.partition(),
                    window.order().isEmpty() ? base.order() : window.order(),
                    window.frame() != null ? window.frame() : base.frame());
        }
        return window;
    }

    /** DuckDB adds the distance in the key's own type, which must have room for it. */
    private static String measurable(Expr value) {
        return switch (value.kind()) {
            case BOOL, INT -> Sql.cast(value, value.precision() < Decimals.NARROW ? "BIGINT" : "HUGEINT");
            case DECIMAL -> Sql.cast(value, Decimals.widest(value.scale()));
            case DOUBLE -> value.sql();
            case DATE, DATETIME -> Temporals.toDateTime(value).sql();
            default -> throw QueryException.notSupported("RANGE with a distance over a " + value.kind() + " value");
        };
    }

    private String bound(Query.Bound bound, Expr measured) {
        Node written = bound.distance();
        if (written == null) {
            return (bound.direction().equals("CURRENT ROW") ? "" : "UNBOUNDED ") + bound.direction();
        }
        Expr distance = expressions.bind(written, Scope.EMPTY);
        String unit = bound.unit();
        if (unit != null
                && distance.constant() instanceof Value.Text text
                && text.value().matches("\\d{1,9}")) {
            distance = Numbers.toInteger(distance);
        }
        boolean whole = distance.constant() instanceof Value.Int number
                && number.value().signum() >= 0
                && number.value().bitLength() < Integer.SIZE;
        if (unit != null && whole && UNITS.contains(unit) && measured.kind().hasDate()) {
            return "INTERVAL " + distance.sql() + " " + unit + " " + bound.direction();
        }
        boolean fits = whole
                || measured.kind() == Kind.DOUBLE
                || (distance.kind() == Kind.DECIMAL && distance.scale() <= measured.scale());
        if (unit != null
                || measured.kind().hasDate()
                || !fits
                || !distance.kind().isNumber()) {
            throw QueryException.notSupported("this distance in a window's frame");
        }
        return distance.sql() + " " + bound.direction();
    }
}
