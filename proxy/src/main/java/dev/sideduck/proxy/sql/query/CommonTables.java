package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.parse.From;
import dev.sideduck.proxy.sql.parse.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates WITH. */
final class CommonTables {
    /** The column with a recursive row's depth, which is the first that only the order reads. */
    private static final String DEPTH = "o0";

    private final QueryBinder queries;
    private final SetOperations sets;
    private final Settings settings;
    private final Progress progress;

    CommonTables(QueryBinder queries, SetOperations sets, Settings settings, Progress progress) {
        this.queries = queries;
        this.sets = sets;
        this.settings = settings;
        this.progress = progress;
    }

    private record Definition(QueryBlock rows, String sql) {}

    QueryBlock bind(Query.With with, Scope outer) {
        Map<String, CommonTable> visible = new HashMap<>(outer.commonTables());
        Scope scope = outer.withCommonTables(visible);
        Set<String> names = new HashSet<>();
        List<String> definitions = new ArrayList<>();
        for (Query.Cte cte : with.tables()) {
            if (!names.add(cte.name())) {
                throw FromBinder.duplicateAlias(cte.name());
            }
            String name = progress.newAlias();
            Definition definition =
                    with.recursive() ? recursive(cte, name, scope) : plain(cte, queries.bind(cte.query(), scope));
            visible.put(cte.name(), new CommonTable(name, definition::rows));
            definitions.add(name + " AS (" + definition.sql() + ")");
        }
        QueryBlock body = queries.bind(with.query(), scope);
        body = body.with().isEmpty() ? body : body.nested(progress.newAlias());
        String clause = (with.recursive() ? "WITH RECURSIVE " : "WITH ") + String.join(", ", definitions) + " ";
        return new QueryBlock(
                clause, body.fields(), body.rest(), body.order(), body.limited(), body.merges(), body.dependencies());
    }

    private static Definition plain(Query.Cte cte, QueryBlock query) {
        QueryBlock rows = FromBinder.asTable(query, cte.columns());
        return new Definition(rows, rows.selectCarriers());
    }

    private Definition recursive(Query.Cte cte, String name, Scope scope) {
        List<QueryBlock> anchors = new ArrayList<>();
        CommonTable self = new CommonTable(name, () -> {
            if (anchors.isEmpty()) {
                throw QueryException.notSupported("this form of recursive query");
            }
            return shape(cte, anchors, cte.query() instanceof Query.SetOperation set && set.all());
        });
        scope.commonTables().put(cte.name(), self);
        if (!(cte.query() instanceof Query.SetOperation union)
                || !union.operator().equals("UNION")) {
            return plain(cte, queries.bind(cte.query(), scope));
        }
        List<String> steps = new ArrayList<>();
        for (Query operand : union.operands()) {
            int before = self.references();
            QueryBlock rows = queries.bind(operand, scope);
            if (self.references() == before && steps.isEmpty()) {
                anchors.add(rows);
            } else if (self.references() == before + 1
                    && rows.merges()
                    && operand instanceof Query.Select select
                    && joins(select.from(), cte.name())) {
                steps.add(step(rows, shape(cte, anchors, union.all()), union.all() ? deeper(self.latestAlias()) : ""));
            } else {
                throw QueryException.notSupported("this form of recursive query");
            }
        }
        if (steps.isEmpty()) {
            return plain(cte, sets.combine("UNION", union.all(), anchors));
        }
        QueryBlock shape = shape(cte, anchors, union.all());
        if (!union.all()
                && !shape.values().stream()
                        .allMatch(value -> QueryBlock.key(value).equals(value.carrier()))) {
            throw QueryException.notSupported("recursive UNION DISTINCT over text with a collation");
        }
        String first = step(sets.combine("UNION", true, anchors), shape, union.all() ? "0" : "");
        String operator = union.all() ? " UNION ALL " : " UNION ";
        return new Definition(shape, "(" + first + ")" + operator + "(" + String.join(" UNION ALL ", steps) + ")");
    }

    /** Whether the table is an entry of this FROM clause itself, and not of a subquery. */
    private static boolean joins(@Nullable From from, String table) {
        if (from instanceof From.Join join) {
            return joins(join.left(), table) || joins(join.right(), table);
        }
        return from instanceof From.Group group
                ? joins(group.content(), table)
                : from instanceof From.Table named
                        && named.database() == null
                        && named.name().equals(table);
    }

    /** The anchors alone decide the types. Later rows may hold NULL and any characters. */
    private QueryBlock shape(Query.Cte cte, List<QueryBlock> anchors, boolean hasDepth) {
        QueryBlock rows = FromBinder.named(sets.combine("UNION", true, anchors), cte.columns());
        List<Field> fields = new ArrayList<>();
        for (Field field : rows.fields()) {
            Expr value = field.value();
            if (value.kind() == Kind.NULL || value.kind() == Kind.OPAQUE) {
                throw QueryException.notSupported(
                        "a recursive query whose column '" + field.name() + "' starts as " + value.kind());
            }
            ColumnType type = value.type() instanceof ColumnType.Int integer && settings.mariaDb()
                    ? FromBinder.narrowed(integer)
                    : value.type();
            fields.add(field.with(Expr.of("c" + fields.size(), type, true).withText(value.coercibility(), false)));
        }
        QueryBlock shape = QueryBlock.unordered(fields, "");
        return hasDepth
                ? shape.withOrder(
                        RowOrder.of(List.of(RowOrder.SortKey.ascending(DEPTH))).then(shape.order()))
                : shape;
    }

    /** Each row knows its depth, in a last column that the query cannot see. */
    private String deeper(String alias) {
        String error = settings.mariaDb()
                ? RuntimeErrors.refuse("recursion beyond max_recursive_iterations")
                : RuntimeErrors.raise(
                        ErrorCode.RECURSION_LIMIT,
                        "Recursive query aborted after " + (settings.maxRecursionDepth() + 1)
                                + " iterations. Try increasing @@cte_max_recursion_depth to a larger value.");
        String depth = "(" + alias + "." + DEPTH + " + 1)";
        return Sql.when(depth + " >= " + settings.maxRecursionDepth(), error, depth);
    }

    private String step(QueryBlock rows, QueryBlock shape, String depth) {
        SetOperations.checkSameWidth(rows, shape);
        List<String> list = IntStream.range(0, rows.fields().size())
                .mapToObj(i ->
                        storedInto(shape.fields().get(i), rows.fields().get(i).value()))
                .toList();
        return new QueryBlock(
                        rows.with(),
                        rows.fields(),
                        (depth.isEmpty() ? "" : ", " + Sql.cast(depth, "BIGINT") + " AS " + DEPTH) + rows.rest(),
                        RowOrder.NONE,
                        false,
                        false,
                        List.of())
                .select(list);
    }

    /** MySQL stores each row into the anchor's types. What does not fit as it is would be cut or be an error. */
    private String storedInto(Field column, Expr value) {
        String misfit = "a recursive query whose column '" + column.name() + "' outgrows its first type";
        return Assignments.stored(value, column.value().type(), settings, misfit)
                .sql();
    }
}
