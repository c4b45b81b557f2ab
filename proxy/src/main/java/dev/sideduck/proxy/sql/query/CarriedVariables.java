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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Gives each row the values that the rows before it have left in user variables, as columns that windows compute. */
final class CarriedVariables {
    private static final String SO_FAR = "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";
    private static final Node.Name POSITION = RowAssignments.start("\0position");

    private final ExpressionBinder expressions;
    private final QueryVariables variables;
    private final Progress progress;
    private final Scope original;
    private final List<BoundFrom.Column> columns;
    private QueryBlock rows;
    private int temporaries;

    /** Takes rows whose fields are the columns of the scope's tables, in the order in which MySQL computes the select list. */
    CarriedVariables(
            QueryBlock rows, Scope scope, ExpressionBinder expressions, QueryVariables variables, Progress progress) {
        this.expressions = expressions;
        this.variables = variables;
        this.progress = progress;
        this.rows = rows.nested(progress.newAlias());
        original = scope;
        columns = scope.tables().columns();
        add(POSITION, Expr.of("row_number() OVER (" + this.rows.order().orderBy() + ")", Types.bigint(21), false));
    }

    /** The names of the select list, with a column for each variable that has been carried. */
    Scope scope() {
        return scope(rows.fields());
    }

    private Scope scope(List<Field> fields) {
        BoundFrom.Source own = BoundFrom.Source.computed(null, "\0", false, false);
        List<BoundFrom.Column> all = new ArrayList<>();
        for (Field field : fields) {
            all.add(
                    all.size() < columns.size()
                            ? columns.get(all.size()).with(field)
                            : BoundFrom.Column.of(own, field, all.size(), true, false));
        }
        RowOrder order = new RowOrder(
                List.of(RowOrder.SortKey.ascending(fields.get(columns.size()).id())), List.of());
        return original.over(new BoundFrom(
                rows.rest().substring(" FROM ".length()), all, original.tables().sources(), order, List.of()));
    }

    /** A variable's value may depend on those of others, but not in a circle. */
    void carry(Map<String, Node> ends, Set<String> needed) {
        Set<String> open = new LinkedHashSet<>(needed);
        while (!open.isEmpty()) {
            String next = open.stream()
                    .filter(name -> open.stream()
                            .noneMatch(other -> !other.equals(name)
                                    && Recurrence.mentions(
                                            Objects.requireNonNull(ends.get(name)), RowAssignments.start(other))))
                    .findFirst()
                    .orElseThrow(() -> Recurrence.refusal(
                            RowAssignments.start(open.iterator().next())));
            carry(RowAssignments.start(next), Objects.requireNonNull(ends.get(next)), variables.current(next));
            open.remove(next);
        }
    }

    private void carry(Node.Name start, Node end, Expr initial) {
        Expr firstEnd = expressions.bind(
                end,
                scope(BoundFrom.concat(
                        rows.fields(), List.of(new Field(start.column(), initial.withConstant(null), null)))));
        if (firstEnd.isVolatile()) {
            throw Recurrence.refusal(start);
        }
        Recurrence step = Recurrence.of(end, start);
        Expr shape = shape(initial, step.adds() && !firstEnd.kind().isNumber() ? Literals.real(0) : firstEnd);
        String first = convert(initial, shape);
        Node.Name after = temporary(shape.withSql(step.adds() ? sum(step, first, shape) : latest(step, first, shape)));
        String previous = "lag(" + sql(after) + ") OVER (ORDER BY " + sql(POSITION) + ")";
        Expr before = shape.withSql(Sql.when(sql(POSITION) + " = 1", first, previous));
        add(start, before);
        if (shape.kind() == Kind.NULL || !Recurrence.mentions(end, start)) {
            return;
        }
        // The steps were guessed, and doubles may have been added in another order. Each row must lead to the next.

        String follows = Sql.infix(sql(after), "IS NOT DISTINCT FROM", convert(expressions.bind(end, scope()), shape));
        Node.Name checked = temporary(Expr.bool("bool_and(" + follows + ") OVER ()", false));
        Expr value = shape.withSql(Sql.unless("NOT " + sql(checked), Recurrence.construct(start), sql(start)));
        rows = rows.withFields(rows.fields().stream()
                        .map(field -> field.name().equals(start.column()) ? field.with(value) : field)
                        .toList())
                .nested(progress.newAlias());
    }

    /** A value of a type that holds all that the variable is given. */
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

    private String latest(Recurrence step, String first, Expr shape) {
        Scope scope = scope();
        String given = Sql.when(
                Numbers.toBool(expressions.bind(step.resets(), scope)),
                "[" + convert(expressions.bind(step.amount(), scope), shape) + "]");
        return "coalesce(last_value(" + given + " IGNORE NULLS) OVER (ORDER BY " + sql(POSITION) + " " + SO_FAR + "), ["
                + first + "])[1]";
    }

    /** A NULL stays until the next reset. */
    private String sum(Recurrence step, String first, Expr shape) {
        if (!shape.kind().isNumber()) {
            throw QueryException.notSupported("adding to a variable that is also given strings");
        }
        Node.Name resets = temporary(Numbers.toBool(expressions.bind(step.resets(), scope())));
        String amount = convert(expressions.bind(step.amount(), scope()), shape);
        Node.Name term = temporary(shape.withSql(
                Sql.infix(amount, "+", Sql.when(sql(POSITION) + " = 1 AND NOT " + sql(resets), first, 0))));
        String window;
        if (step.neverResets()) {
            // Over rows that arrive in order, DuckDB adds them one by one, as MySQL does.
            rows = QueryBlock.of(rows.fields(), rows.rest() + " ORDER BY " + sql(POSITION), RowOrder.NONE)
                    .nested(progress.newAlias());
            window = " OVER (" + SO_FAR + ")";
        } else {
            Node.Name run = temporary(Expr.of(
                    "count_if(" + sql(resets) + ") OVER (ORDER BY " + sql(POSITION) + " " + SO_FAR + ")",
                    Types.bigint(21),
                    false));
            window = " OVER (PARTITION BY " + sql(run) + " ORDER BY " + sql(POSITION) + " " + SO_FAR + ")";
        }
        String total = Sql.cast("sum(" + sql(term) + ")" + window, StoredForms.duckDbType(shape.type()));
        Node cap = step.cap();
        return Sql.when(
                "count(" + sql(term) + ")" + window + " = count(*)" + window,
                cap == null ? total : Sql.call("least", total, convert(expressions.bind(cap, scope()), shape)));
    }

    private String sql(Node.Name column) {
        return rows.fields().stream()
                .filter(field -> field.name().equals(column.column()))
                .findFirst()
                .orElseThrow()
                .value()
                .sql();
    }

    private Node.Name temporary(Expr value) {
        Node.Name name = RowAssignments.start("\0" + ++temporaries);
        add(name, value);
        return name;
    }

    private void add(Node.Name name, Expr value) {
        rows = QueryBlock.of(
                        BoundFrom.concat(rows.fields(), List.of(new Field(name.column(), value, null))),
                        rows.rest(),
                        RowOrder.NONE)
                .nested(progress.newAlias());
        progress.wrote(rows.rest());
    }
}
