package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Relations;
import dev.sideduck.proxy.sql.SessionValues;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.sql.Translation;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Volatiles;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Translates whole queries, handing each kind to its binder. */
public final class QueryBinder {
    /** More rows than any table has, and few enough for DuckDB to add an offset to. */
    private static final BigInteger MOST_ROWS = BigInteger.ONE.shiftLeft(48);

    private static final int LARGEST_PAGE = 10_000;

    private final Settings settings;
    private final Relations relations;
    private final Volatiles volatiles;
    private final Progress progress;
    private final ExpressionBinder expressions;
    private final SelectBinder selects;
    private final SetOperations sets;
    private final CommonTables commonTables;

    private QueryBinder(
            Settings settings, Relations relations, List<Value> parameters, Volatiles volatiles, Progress progress) {
        this.settings = settings;
        this.relations = relations;
        this.volatiles = volatiles;
        this.progress = progress;
        expressions = new ExpressionBinder(
                this, new Constants(settings, parameters, volatiles), settings, volatiles, progress);
        TableBinder tables = new TableBinder(this, relations, settings, volatiles, progress);
        selects =
                new SelectBinder(new FromBinder(this, expressions, tables, progress), expressions, settings, progress);
        sets = new SetOperations(settings, progress);
        commonTables = new CommonTables(this, sets, settings, progress);
    }

    public static Translation translate(
            Query query, List<Value> parameters, Settings settings, SessionValues session, Relations relations) {
        Volatiles volatiles = new Volatiles(session);
        Progress progress = new Progress();
        Rows rows = new QueryBinder(settings, relations, parameters, volatiles, progress).bind(query, Scope.EMPTY);
        if (!rows.limited() && settings.selectLimit() < MOST_ROWS.longValue()) {
            rows = rows.limit(settings.selectLimit(), 0);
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
        String sql = rows.select(value -> StoredForms.write(value, settings.timeZone()));
        return new Translation(
                sql, columns, Set.copyOf(progress.tables()), volatiles.reusable(), volatiles.deterministic());
    }

    Rows bind(Query query, Scope outer) {
        Rows rows = progress.nested(() -> {
            if (query instanceof Query.Select select) {
                return selects.bind(select, outer, false);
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
                long count = rowCount(limited.count());
                Rows all = limited.query() instanceof Query.Select page && count <= LARGEST_PAGE
                        ? selects.bind(page, outer, true)
                        : bind(limited.query(), outer);
                return (all.limited() ? all.nested(progress.newAlias()) : all)
                        .limit(count, limited.offset() == null ? 0 : rowCount(limited.offset()));
            }
            if (query instanceof Query.Counted counted) {
                Field count = new Field("COUNT(*)", Expr.of("count(*)", Types.bigint(21), false), null);
                return Rows.of(
                                List.of(count),
                                " FROM (" + bind(counted.query(), outer).select(List.of("1")) + ")")
                        .limit(1, 0);
            }
            return commonTables.bind((Query.With) query, outer);
        });
        progress.wrote(rows.rest());
        return rows;
    }

    /** A view sees no name of the query that reads it, and keeps the database and collation that it was made with. */
    Rows bind(View view) {
        Settings own = settings.forView(
                view.defaultDatabase() != null
                        ? view.defaultDatabase()
                        : view.name().database(),
                view.connectionCollation());
        Query query = Statement.of(view.select(), own).query();
        return new QueryBinder(own, relations, List.of(), volatiles, progress).bind(query, Scope.EMPTY);
    }

    private Rows sort(Rows unsorted, List<Query.Order> order, Scope outer) {
        Rows rows = unsorted.nested(progress.newAlias());
        Tables.Source source = Tables.Source.computed(null, "", false, false);
        List<Tables.Column> columns = new ArrayList<>();
        rows.fields().forEach(field -> columns.add(Tables.Column.of(source, field, columns.size(), false)));
        Scope scope =
                outer.inner(new Tables("", columns, List.of(source), List.of()), SelectList.NONE, Scope.Clause.ORDER);
        List<Field> fields = new ArrayList<>(rows.fields());
        List<Rows.Sort> sorts = new ArrayList<>();
        for (Query.Order entry : order) {
            Integer position = entry.position();
            if (position == null) {
                fields.add(new Field("", expressions.bind(entry.node(), scope), null));
            } else if (position < 1 || position > columns.size()) {
                throw SelectList.unknownColumn(position.toString(), Scope.Clause.ORDER);
            }
            sorts.add(new Rows.Sort((position == null ? fields.size() : position) - 1, entry.descending()));
        }
        Rows sorted = rows.withFields(fields).nested(progress.newAlias()).sorted(sorts);
        return sorted.withFields(sorted.fields().subList(0, columns.size()));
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
