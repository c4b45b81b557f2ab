package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.parse.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Gives each row the values that the rows before it have left in user variables, as columns that windows compute. Each
 * level of subquery costs DuckDB much planning, so variables share their levels.
 */
final class CarriedVariables {
    private static final String SO_FAR = "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";

    private final ExpressionBinder expressions;
    private final QueryVariables variables;
    private final Progress progress;
    private final Scope original;
    private final String alias;
    private final List<BoundFrom.Column> columns = new ArrayList<>();
    /** The entries that the next level adds to the select list. */
    private final List<String> pending = new ArrayList<>();

    private final String position;
    private final String inOrder;
    private String from;
    private int width;

    /**
     * One variable.
     *
     * @param end its value at the end of a row
     * @param shape a value of a type that holds all that it is given
     * @param first the SQL of its value before the first row
     * @param second the SQL of its value after that row
     */
    private record Carried(Node.Name start, Node end, Recurrence step, Expr shape, String first, String second) {}

    /** Takes rows whose fields are the columns of the scope's tables, in the order in which MySQL computes the select list. */
    CarriedVariables(
            QueryBlock rows, Scope scope, ExpressionBinder expressions, QueryVariables variables, Progress progress) {
        this.expressions = expressions;
        this.variables = variables;
        this.progress = progress;
        original = scope;
        alias = progress.newAlias();
        from = "(" + rows.selectCarriers() + ") AS " + alias;
        rows.fieldsOf(alias)
                .forEach(field ->
                        columns.add(scope.tables().columns().get(columns.size()).with(field)));
        width = columns.size();
        position = add("row_number() OVER (" + rows.orderOf(alias).orderBy() + ")");
        inOrder = "ORDER BY " + position + " " + SO_FAR;
        nextLevel("");
    }

    /** The names of the select list, with a column for each variable that has been carried. */
    Scope scope() {
        return scope(List.of());
    }

    private Scope scope(List<BoundFrom.Column> more) {
        RowOrder order = new RowOrder(List.of(RowOrder.SortKey.ascending(position)), List.of());
        return original.over(new BoundFrom(
                from, BoundFrom.concat(columns, more), original.tables().sources(), order, List.of()));
    }

    /** A variable's value may depend on those of others, but not in a circle. */
    void carry(Map<String, Node> ends, Set<String> needed) {
        Map<String, Node> open = new LinkedHashMap<>(ends);
        open.keySet().retainAll(needed);
        while (!open.isEmpty()) {
            List<String> ready = open.keySet().stream()
                    .filter(name -> open.keySet().stream()
                            .noneMatch(other -> !other.equals(name)
                                    && Recurrence.mentions(
                                            Objects.requireNonNull(ends.get(name)), RowAssignments.start(other))))
                    .toList();
            if (ready.isEmpty()) {
                throw Recurrence.refusal(
                        RowAssignments.start(open.keySet().iterator().next()));
            }
            carry(ready.stream()
                    .map(name -> carried(name, Objects.requireNonNull(open.remove(name))))
                    .toList());
        }
    }

    private Carried carried(String name, Node end) {
        Node.Name start = RowAssignments.start(name);
        Expr initial = variables.current(name);
        Expr firstEnd = expressions.bind(end, scope(List.of(RowAssignments.column(start, initial.withConstant(null)))));
        if (firstEnd.isVolatile()) {
            throw Recurrence.refusal(start);
        }
        Recurrence step = Recurrence.of(end, start);
        Expr shape = shape(initial, step.adds() && !firstEnd.kind().isNumber() ? Literals.real(0) : firstEnd);
        if (step.adds() && !shape.kind().isNumber()) {
            throw QueryException.notSupported("adding to a variable that is also given strings");
        }
        return new Carried(start, end, step, shape, convert(initial, shape), convert(firstEnd, shape));
    }

    private void carry(List<Carried> all) {
        List<Supplier<String>> windows = all.stream()
                .map(one -> one.step().adds() ? sum(one) : latest(one))
                .toList();
        // Over rows that arrive in order, DuckDB adds doubles one by one, as MySQL does.
        nextLevel(" ORDER BY " + position);
        List<String> afters = windows.stream().map(window -> add(window.get())).toList();
        nextLevel("");
        List<BoundFrom.Column> guessed = new ArrayList<>();
        for (Carried one : all) {
            String previous = "lag(" + afters.get(guessed.size()) + ") OVER (ORDER BY " + position + ")";
            guessed.add(RowAssignments.column(
                    one.start(), one.shape().withSql(add(Sql.when(position + " = 1", one.first(), previous)))));
        }
        nextLevel("");
        // The steps were guessed, and doubles may have been added in another order. Each row must lead to the next.
        Scope scope = scope(guessed);
        for (int i = 0; i < all.size(); i++) {
            Carried one = all.get(i);
            Expr value = guessed.get(i).field().value();
            if (value.kind() != Kind.NULL && Recurrence.mentions(one.end(), one.start())) {
                String follows = Sql.infix(
                        afters.get(i), "IS NOT DISTINCT FROM", convert(expressions.bind(one.end(), scope), value));
                value = value.withSql(add(
                        Sql.unless("NOT bool_and(" + follows + ") OVER ()", Recurrence.construct(one.start()), value)));
            }
            columns.add(RowAssignments.column(one.start(), value));
        }
        nextLevel("");
    }

    private Expr shape(Expr initial, Expr later) {
        Expr common = expressions
                .apply("COALESCE", List.of(initial.precise(), later.precise()))
                .precise();
        return switch (common.kind()) {
            case BOOL, INT -> Expr.of("", Types.bigint(21), true);
            case DECIMAL -> Expr.of("", Types.decimal(ColumnType.Decimal.DUCKDB_MAX_PRECISION, common.scale()), true);
            case DOUBLE -> Expr.of("", Types.DOUBLE, true);
            case TEXT ->
                Expr.of(
                        "",
                        Types.string(common.length(), (later.kind() == Kind.TEXT ? later : common).collation()),
                        true);
            default -> common;
        };
    }

    private String convert(Expr value, Expr shape) {
        Expr own = value.kind() == Kind.NULL
                ? value
                : switch (shape.kind()) {
                    case INT, DECIMAL -> Numbers.toNumber(value).precise();
                    case DOUBLE -> Numbers.toDouble(value);
                    case BYTES -> Strings.toBytes(Strings.toString(value, Types.JSON_COLLATION));
                    default -> Strings.toString(value, Types.JSON_COLLATION);
                };
        return Sql.cast(own, StoredForms.duckDbType(shape.type()));
    }

    private Supplier<String> latest(Carried one) {
        String given = add(Sql.when(resets(one), "[" + amount(one) + "]"));
        return () ->
                "coalesce(last_value(" + given + " IGNORE NULLS) OVER (" + inOrder + "), [" + one.first() + "])[1]";
    }

    /** Adds the columns that the window reads. A NULL stays until the next reset. */
    private Supplier<String> sum(Carried one) {
        String term = add(Sql.when(position + " = 1", one.second(), amount(one)));
        boolean rounds = one.shape().kind() == Kind.DOUBLE
                && !expressions.bind(one.step().amount(), scope()).kind().isInteger();
        String window = one.step().neverResets()
                ? " OVER (" + (rounds ? SO_FAR : inOrder) + ")"
                : " OVER (PARTITION BY " + add("count_if(" + resets(one) + ") OVER (" + inOrder + ")") + " " + inOrder
                        + ")";
        String total = Sql.cast(
                "sum(" + term + ")" + window, StoredForms.duckDbType(one.shape().type()));
        Node cap = one.step().cap();
        return () -> Sql.when(
                "count(" + term + ")" + window + " = count(*)" + window,
                cap == null ? total : Sql.call("least", total, convert(expressions.bind(cap, scope()), one.shape())));
    }

    private String resets(Carried one) {
        return Numbers.toBool(expressions.bind(one.step().resets(), scope())).sql();
    }

    private String amount(Carried one) {
        return convert(expressions.bind(one.step().amount(), scope()), one.shape());
    }

    /** Gives the column, which can be read from the next level on. */
    private String add(String sql) {
        pending.add(sql + " AS c" + width);
        return alias + ".c" + width++;
    }

    private void nextLevel(String orderBy) {
        if (!pending.isEmpty()) {
            from = "(SELECT *, " + String.join(", ", pending) + " FROM " + from + orderBy + ") AS " + alias;
            pending.clear();
            progress.wrote(from);
        }
    }
}
