package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Relations;
import dev.sideduck.proxy.sql.SessionValues;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Translation;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Volatiles;
import dev.sideduck.proxy.sql.function.table.FunctionTable;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.Statement;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Translates whole queries, handing each kind to its binder. */
public final class QueryBinder {
    /** More rows than any table has, and few enough for DuckDB to add an offset to. */
    private static final BigInteger MOST_ROWS = BigInteger.ONE.shiftLeft(48);

    private final Settings settings;

    private final Relations relations;
    private final Volatiles volatiles;
    private final Progress progress;
    private final ExpressionBinder expressions;
    private final Sorting sorting;
    private final SelectBinder selects;
    private final SetOperations sets;
    private final CommonTables commonTables;

    private QueryBinder(
            Settings settings,
            Relations relations,
            Constants constants,
            Volatiles volatiles,
            QueryVariables variables,
            Progress progress) {
        this.settings = settings;
        this.relations = relations;

        this.volatiles = volatiles;
        this.progress = progress;
        expressions = new ExpressionBinder(this, constants, variables, settings, volatiles, progress);
        TableBinder tables = new TableBinder(this, relations, settings, volatiles, progress);
        sorting = new Sorting(progress);
        selects = new SelectBinder(
                new FromBinder(this, expressions, tables, settings, progress),
                expressions,
                sorting,
                settings,
                progress);
        sets = new SetOperations(sorting, settings, progress);
        commonTables = new CommonTables(this, sets, settings, progress);
    }

    public static Translation translate(
            Query query, List<Value> parameters, Settings settings, SessionValues session, Relations relations) {
        Volatiles volatiles = new Volatiles(session);
        Progress progress = new Progress();
        QueryBlock rows = new QueryBinder(
                        settings,
                        relations,
                        new Constants(settings, parameters, Map.of(), volatiles),
                        volatiles,
                        new QueryVariables(volatiles, settings),
                        progress)
                .bind(query, Scope.EMPTY);
        if (!rows.limited() && settings.selectLimit() < MOST_ROWS.longValue()) {
            rows = rows.limit(new QueryBlock.Page(settings.selectLimit(), 0));
        }
        List<OutputColumn> columns = rows.fields().stream()
                .map(field -> new OutputColumn(
                        field.name(),
                        field.value().constant() instanceof Value.Null
                                ? null
                                : field.value().type(),
                        field.value().nullable(),
                        field.origin()))
                .toList();
        String sql = rows.selectInOrder(value -> StoredForms.write(value, settings.timeZone()));
        return new Translation(sql, columns, progress.tables(), volatiles.reusable(), volatiles.deterministic());
    }

    /** For expressions that may read neither a table nor a session. */
    static ExpressionBinder withoutSession(Settings settings) {
        Relations none = name -> {
            throw QueryException.notSupported("a table in a column's expression");
        };
        return withoutSession(settings, none, new Progress());
    }

    static ExpressionBinder withoutSession(Settings settings, Relations relations, Progress progress) {
        Volatiles volatiles = new Volatiles(SessionValues.NONE);
        return new QueryBinder(
                        settings,
                        relations,
                        new Constants(settings, List.of(), Map.of(), volatiles),
                        volatiles,
                        new QueryVariables(volatiles, settings),
                        progress)
                .expressions;
    }

    ExpressionBinder expressions() {
        return expressions;
    }

    QueryBlock bind(Query query, Scope outer) {
        QueryBlock rows = progress.nested(() -> {
            if (query instanceof Query.Select select) {
                return selects.bind(select, outer, null);
            } else if (query instanceof Query.SetOperation set) {
                return sets.combine(
                        set.operator(),
                        set.all(),
                        set.operands().stream()
                                .map(operand -> bind(operand, outer))
                                .toList());
            } else if (query instanceof Query.Sorted sorted) {
                return sort(bind(sorted.query(), outer), sorted.order(), outer);
            } else if (query instanceof Query.Limited limited) {
                QueryBlock.Page page = new QueryBlock.Page(
                        rowCount(limited.count()), limited.offset() == null ? 0 : rowCount(limited.offset()));
                if (limited.query() instanceof Query.Select select) {
                    return selects.bind(select, outer, page);
                }
                QueryBlock all = bind(limited.query(), outer);
                return (all.limited() ? all.nested(progress.newAlias()) : all).limit(page);
            }
            if (query instanceof Query.Stored stored) {
                return new StoredValues(this, settings, progress)
                        .bind(stored)
                        .limit(new QueryBlock.Page(MOST_ROWS.longValue(), 0));
            } else if (query instanceof Query.Counted counted) {
                Field count = new Field("COUNT(*)", Expr.of("count(*)", Types.bigint(21), false), null);
                return QueryBlock.of(
                                List.of(count),
                                " FROM (" + bind(counted.query(), outer).select(List.of("1")) + ")",
                                RowOrder.NONE)
                        .limit(new QueryBlock.Page(1, 0));
            }
            if (query instanceof Query.Assigned assigned) {
                bind(assigned.query(), outer);
                return expressions.variables().results(progress).limit(new QueryBlock.Page(1, 0));
            }
            return expressions.variables().within(() -> commonTables.bind((Query.With) query, outer));
        });
        progress.wrote(rows.rest());
        return rows;
    }

    /** A view sees no name of the query that reads it, and keeps the database and collation that it was made with. */
    QueryBlock bind(View view, Relations readable) {
        Settings own = settings.forView(
                view.defaultDatabase() != null
                        ? view.defaultDatabase()
                        : view.name().database(),
                view.connectionCollation());
        Query query = Statement.of(view.select(), own).query();
        return within(own, relations.resolvedBy(readable), Map.of()).bind(query, Scope.EMPTY);
    }

    /** The binder of a view's or a stored function's text. */
    QueryBinder within(Settings own, Relations readable, Map<Integer, Expr> locals) {
        return new QueryBinder(
                own,
                readable,
                new Constants(own, List.of(), locals, volatiles),
                volatiles,
                expressions.variables(),
                progress);
    }

    /** Null unless the call is of a stored function. */
    @Nullable
    Expr storedCall(Node.Call call, Scope scope) {
        boolean qualified = call.name().equals(Node.Call.QUALIFIED);
        String database = qualified ? call.words().get(0) : settings.database();
        String name = qualified ? call.words().get(1) : call.name();
        StoredFunction function = database == null || FunctionTable.has(call.name())
                ? null
                : relations.function(new TableName(database, name)).orElse(null);
        if (function == null && qualified) {
            throw QueryException.notSupported("the function " + database + "." + name);
        } else if (function == null) {
            return null;
        }
        List<Expr> arguments = expressions.bind(call.arguments(), scope);
        Expr result = StoredFunctions.call(function, arguments, this, settings, relations, progress);
        if (AggregateBinder.hasWindow(call) && result.contains(part -> part.term() instanceof Term.Subselect)) {
            throw QueryException.notSupported("a window function as an argument of a stored function that has a query");
        }
        return result;
    }

    private QueryBlock sort(QueryBlock unsorted, List<Query.Order> order, Scope outer) {
        QueryBlock rows = unsorted.nested(progress.newAlias());
        BoundFrom.Source source = BoundFrom.Source.computed(null, "", false, false);
        List<BoundFrom.Column> columns = new ArrayList<>();
        rows.fields().forEach(field -> columns.add(BoundFrom.Column.of(source, field, columns.size(), false, false)));
        Scope scope = outer.inner(BoundFrom.named(columns, List.of(source)), SelectList.NONE, Scope.Clause.ORDER);
        List<Field> fields = new ArrayList<>(rows.fields());
        List<Sorting.Entry> entries = new ArrayList<>();
        for (Query.Order entry : order) {
            Integer position = entry.position();
            if (position != null && (position < 1 || position > columns.size())) {
                throw SelectList.unknownColumn(position.toString(), Scope.Clause.ORDER);
            }
            entries.add(
                    position == null
                            ? Sorting.hidden(expressions.bind(entry.node(), scope), entry.descending(), fields)
                            : new Sorting.Entry(position - 1, entry.descending()));
        }
        return sorting.sorted(rows.withFields(fields), entries, columns.size(), null);
    }

    private long rowCount(Node node) {
        Expr count = expressions.bind(node, Scope.EMPTY);
        if (count.constant() instanceof Value.Int number && number.value().signum() >= 0) {
            return number.value().min(MOST_ROWS).longValue();
        } else if (count.kind() == Kind.NULL) {
            return 0;
        } else if (count.constant() instanceof Value.Text text && text.value().matches("\\d{1,14}")) {
            return Long.parseLong(text.value());
        }
        throw new QueryException(ErrorCode.WRONG_ARGUMENTS, "Incorrect arguments to LIMIT");
    }
}
