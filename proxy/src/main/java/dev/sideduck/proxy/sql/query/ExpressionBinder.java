package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.OffsetTexts;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.function.Volatiles;
import dev.sideduck.proxy.sql.function.table.FunctionTable;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.query.Scope.Clause;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates expressions: resolves their names, and hands the rest on. */
final class ExpressionBinder {
    private final QueryBinder queries;
    private final Constants constants;
    private final QueryVariables variables;
    private final Settings settings;
    private final Volatiles volatiles;
    private final Progress progress;
    private final Subqueries subqueries;
    private final ValueLists lists;
    private final RowComparisons rows;
    private final AggregateBinder aggregates;

    ExpressionBinder(
            QueryBinder queries,
            Constants constants,
            QueryVariables variables,
            Settings settings,
            Volatiles volatiles,
            Progress progress) {
        this.queries = queries;
        this.constants = constants;
        this.variables = variables;
        this.settings = settings;
        this.volatiles = volatiles;
        this.progress = progress;

        lists = new ValueLists(this, settings);
        rows = new RowComparisons(this, lists);
        subqueries = new Subqueries(queries, this, rows, settings, progress);
        aggregates = new AggregateBinder(this, settings, progress);
    }

    QueryVariables variables() {
        return variables;
    }

    Expr bind(Node node, Scope scope) {
        Expr result = progress.nested(() -> translate(node, scope));
        progress.wrote(result.sql());
        return result;
    }

    List<Expr> bind(List<Node> nodes, Scope scope) {
        List<Expr> values = new ArrayList<>(nodes.size());
        for (Node node : nodes) {
            values.add(bind(node, scope));
        }
        return values;
    }

    List<Expr> arguments(String function, List<Node> nodes, Scope scope) {
        List<Expr> values = variables.operands(function, bind(nodes, scope));
        return settings.derivesParameterTypes() ? ParameterTypes.derive(function, nodes, values) : values;
    }

    List<Expr> columns(Node.Subquery subquery, Scope scope) {
        return subqueries.columns(subquery, scope);
    }

    Expr apply(String function, List<Expr> arguments, String... words) {
        return FunctionTable.apply(function, arguments, List.of(words), settings, volatiles);
    }

    /**
     * WHERE or ON.
     *
     * @param findsZeroDates whether IS NULL on a NOT NULL date column finds the zero date there
     */
    Expr condition(Node node, Scope scope, boolean findsZeroDates) {
        if (findsZeroDates
                && node instanceof Node.Call call
                && (call.name().equals("AND") || (call.name().equals("OR") && settings.isOlderOrMariaDb()))) {
            return progress.nested(() -> lists.apply(
                    call.name(),
                    call.arguments().stream()
                            .map(part -> condition(part, scope, true))
                            .toList()));
        }
        if (findsZeroDates
                && node instanceof Node.Call call
                && (call.name().equals("IS NULL") || call.name().equals("ISNULL"))
                && call.arguments().size() == 1
                && call.arguments().get(0) instanceof Node.Name name
                && hidesNullAsZero(name, scope)) {
            return Expr.applied("IS ZERO", List.of(bind(name, scope)), dates -> isZero(dates.get(0)));
        }
        return OffsetTexts.inCondition(Numbers.toBool(bind(node, scope)), settings);
    }

    private static boolean hidesNullAsZero(Node.Name name, @Nullable Scope scope) {
        BoundFrom.Column column = scope == null ? null : scope.column(name);
        return column != null ? column.hidesNullAsZero() : scope != null && hidesNullAsZero(name, scope.outer());
    }

    private static Expr isZero(Expr date) {
        String zero = date.isDateAsText()
                ? Sql.call("regexp_full_match", date.carrier(), "'[-0 :.]*'")
                : Sql.call("isinf", date);
        return Expr.bool(Sql.call("coalesce", zero, "TRUE"), false);
    }

    private Expr translate(Node node, Scope scope) {
        if (node instanceof Node.Name name) {
            return progress.read(resolve(name, scope));
        }
        boolean compound = node instanceof Node.Call
                || node instanceof Node.Subquery
                || node instanceof Node.Exists
                || node instanceof Node.Quantified;
        Grouping grouping = scope.grouping();
        Expr key = grouping == null || (!compound && !grouping.isRollup()) ? null : grouping.find(node, scope);
        if (key != null) {
            return progress.read(key);
        } else if (node instanceof Node.Call call) {
            return call(call, scope);
        } else if (node instanceof Node.Aggregate aggregate) {
            return aggregates.bind(aggregate, scope);
        }
        if (node instanceof Node.Variable variable && !variable.system()) {
            return variables.read(variable.name());
        }
        return compound ? subqueries.bind(node, scope) : progress.read(constants.bind(node));
    }

    private Expr call(Node.Call call, Scope scope) {
        Grouping grouping = scope.grouping();
        if (call.name().equals("GROUPING")) {
            if (grouping == null) {
                throw AggregateBinder.misplaced();
            }
            return grouping.rolledUp(call.arguments(), scope);
        } else if (call.name().equals(":=")) {
            throw QueryException.notSupported(":= outside a select list, or within an aggregate");
        } else if (call.name().equals(RowAssignments.STORE)) {
            return Expr.applied(call.name(), bind(call.arguments(), scope), values -> variables.stored(values.get(0)));
        } else if (call.name().equals(RowAssignments.READ)) {
            return variables.read(
                    call.words().get(0),
                    bind(call.arguments().get(0), scope),
                    Boolean.parseBoolean(call.words().get(1)));
        } else if (RowComparisons.isRow(call)) {
            throw operandColumns(1);
        } else if (RowComparisons.comparesRows(call)) {
            return rows.bind(call, scope);
        }
        Expr inlined = queries.storedCall(call, scope);
        if (inlined != null) {
            return inlined;
        }
        FunctionTable.named(call.name());
        int excused = call.name().equals("ANY_VALUE") ? 1 : 0;
        if (grouping != null) {
            grouping.excuse(excused);
        }
        List<Expr> arguments = arguments(call.name(), call.arguments(), scope);
        if (grouping != null) {
            grouping.excuse(-excused);
        }
        return call.words().isEmpty()
                ? lists.apply(call.name(), arguments)
                : apply(call.name(), arguments, call.words().toArray(String[]::new));
    }

    private Expr resolve(Node.Name name, Scope start) {
        boolean complete = true;
        boolean outward = false;
        for (Scope scope = start; scope != null; scope = scope.outer()) {
            Query.Labelled alias = scope.alias(name);
            if (alias != null) {
                return bind(alias.node(), scope.behindAlias());
            }
            BoundFrom.Column column = scope.column(name);
            complete &= column != null || scope.tables().complete();
            if (column != null && complete) {

                return read(name, column, scope, outward);
            }
            Query.Labelled earlier = outward && scope.clause() == Clause.SELECT && name.table() == null && complete
                    ? scope.selectList().named(name, scope)
                    : null;
            if (earlier != null) {
                return earlierItem(earlier, scope);
            }
            outward = true;
        }
        if (!complete) {
            throw QueryException.notSupported("the column '" + name + "', which is unknown or not replicated");
        }
        throw SelectList.unknownColumn(name.toString(), start.clause());
    }

    /** An alias in a subquery of the same select list. */
    private Expr earlierItem(Query.Labelled item, Scope scope) {
        int index = scope.selectList().items().indexOf(item);
        Expr value = index >= scope.selectList().current()
                        || AggregateBinder.hasAggregate(item.node())
                        || AggregateBinder.hasWindow(item.node())
                ? null
                : bind(item.node(), scope.atItem(index));
        if (value == null || value.isVolatile()) {
            throw QueryException.notSupported("this use of the alias '" + item.label() + "' in a subquery");
        }
        return value;
    }

    private static Expr read(Node.Name name, BoundFrom.Column column, Scope scope, boolean fromSubquery) {
        Grouping grouping = scope.grouping();
        Expr key = grouping == null ? null : grouping.find(name, scope);
        if (key != null) {
            return key;
        } else if (scope.clause() == Clause.HAVING
                && !(fromSubquery && grouping == null)
                && scope.selectList().indexOf(name, scope) < 0) {
            throw SelectList.unknownColumn(name.toString(), Clause.HAVING);
        }
        return grouping == null ? column.field().value() : grouping.firstOf(column, scope.tables());
    }

    static QueryException operandColumns(int count) {
        return new QueryException(ErrorCode.OPERAND_COLUMNS, "Operand should contain " + count + " column(s)");
    }
}
