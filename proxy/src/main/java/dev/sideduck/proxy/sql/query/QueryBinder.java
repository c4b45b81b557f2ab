package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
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
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Volatiles;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.Statement;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Translates whole queries, handing each kind to its binder. */
public final class QueryBinder {
    /** More rows than any table has, and few enough for DuckDB to add an offset to. */
    private static final BigInteger MOST_ROWS = BigInteger.ONE.shiftLeft(48);

    private final Settings settings;

    private final Volatiles volatiles;
    private final Progress progress;
    private final ExpressionBinder expressions;
    private final Sorting sorting;
    private final SelectBinder selects;
    private final SetOperations sets;
    private final CommonTables commonTables;

    private QueryBinder(
            Settings settings, Relations relations, List<Value> parameters, Volatiles volatiles, Progress progress) {
        this.settings = settings;

        this.volatiles = volatiles;
        this.progress = progress;
        expressions = new ExpressionBinder(
                this, new Constants(settings, parameters, volatiles), settings, volatiles, progress);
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
        QueryBlock rows =
                new QueryBinder(settings, relations, parameters, volatiles, progress).bind(query, Scope.EMPTY);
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
        return new QueryBinder(settings, relations, List.of(), new Volatiles(SessionValues.NONE), progress).expressions;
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
            if (query instanceof Query.Counted counted) {
                Field count = new Field("COUNT(*)", Expr.of("count(*)", Types.bigint(21), false), null);
                return QueryBlock.of(
                                List.of(count),
                                " FROM (" + bind(counted.query(), outer).select(List.of("1")) + ")",
                                RowOrder.NONE)
                        .limit(new QueryBlock.Page(1, 0));
            }
            return commonTables.bind((Query.With) query, outer);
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
        return new QueryBinder(own, readable, List.of(), volatiles, progress).bind(query, Scope.EMPTY);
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
