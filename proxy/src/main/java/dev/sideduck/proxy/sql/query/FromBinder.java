package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.parse.From;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.query.BoundFrom.Column;
import dev.sideduck.proxy.sql.query.Scope.Clause;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Translates the FROM clause. */
final class FromBinder {
    private static final int WIDEST_INT = 9;

    private final QueryBinder queries;
    private final ExpressionBinder expressions;
    private final TableBinder tables;
    private final Settings settings;
    private final Progress progress;

    FromBinder(
            QueryBinder queries,
            ExpressionBinder expressions,
            TableBinder tables,
            Settings settings,
            Progress progress) {
        this.settings = settings;
        this.queries = queries;
        this.expressions = expressions;
        this.tables = tables;
        this.progress = progress;
    }

    BoundFrom bind(From from, Scope outer, @Nullable Node where) {
        return bind(from, outer, outer, where);
    }

    /** {@code lateral} also has the tables to the left. */
    private BoundFrom bind(From from, Scope outer, Scope lateral, @Nullable Node where) {
        return progress.nested(() -> {
            if (from instanceof From.Table table) {
                return tables.bind(
                        table,
                        outer,
                        () -> VirtualTables.filters(table, where, node -> expressions.bind(node, Scope.EMPTY)));
            } else if (from instanceof From.Derived derived) {
                QueryBlock rows = queries.bind(derived.query(), derived.lateral() ? lateral : outer);
                return tables.derived(asTable(rows, derived.columns()), derived.alias());
            } else if (from instanceof From.JsonTable table) {
                return tables.json(table, expressions.bind(table.document(), lateral));
            } else if (from instanceof From.Group group) {
                return bind(group.content(), outer, lateral, where);
            }
            From.Join join = (From.Join) from;
            BoundFrom left = bind(join.left(), outer, lateral, where);
            BoundFrom right = bind(join.right(), outer, lateral.inner(left, SelectList.NONE, Clause.ON), where);
            return join(join, left, right, outer);
        });
    }

    private BoundFrom join(From.Join join, BoundFrom left, BoundFrom right, Scope outer) {
        for (BoundFrom.Source source : right.sources()) {
            if (left.sources().stream()
                    .anyMatch(other -> other.alias().equals(source.alias())
                            && Objects.equals(other.database(), source.database()))) {
                throw duplicateAlias(source.alias());
            }
        }
        left = join.side() == From.Side.RIGHT ? left.nullable() : left;
        right = join.side() == From.Side.LEFT ? right.nullable() : right;
        BoundFrom kept = join.side() == From.Side.RIGHT ? right : left;
        BoundFrom other = join.side() == From.Side.RIGHT ? left : right;
        List<Column> columns = BoundFrom.concat(left.columns(), right.columns());
        List<BoundFrom.Source> sources = BoundFrom.concat(left.sources(), right.sources());
        Scope scope = outer.inner(BoundFrom.named(columns, sources), SelectList.NONE, Clause.ON);
        Node on = join.on();
        if (join.natural() || !join.using().isEmpty()) {
            List<Node> equalities = new ArrayList<>();
            columns = mergeColumns(join, kept, other, equalities);
            on = equalities.isEmpty() ? null : new Node.Call("AND", equalities, List.of());
        }
        String condition = on == null
                ? "TRUE"
                : expressions
                        .condition(on, scope, join.side() == From.Side.INNER && settings.isOlderOrMariaDb())
                        .sql();
        String operand = right.sources().size() > 1 ? "(" + right.sql() + ")" : right.sql();
        String sql = on == null && join.side() == From.Side.INNER
                ? left.sql() + " CROSS JOIN " + operand
                : left.sql() + " " + join.side() + " JOIN " + operand + " ON " + condition;
        Set<String> keptIds =
                kept.columns().stream().map(column -> column.field().id()).collect(Collectors.toSet());
        List<Dependency> implied = Equalities.in(on, scope).stream()
                .filter(equality -> join.side() == From.Side.INNER || !keptIds.containsAll(equality.to()))
                .toList();
        return new BoundFrom(
                sql,
                columns,
                sources,
                kept.order().then(other.order()),
                BoundFrom.concat(BoundFrom.concat(left.dependencies(), right.dependencies()), implied));
    }

    /** The common columns come first, from the side whose rows are all kept; then that side's others; then the rest. */
    private static List<Column> mergeColumns(From.Join join, BoundFrom kept, BoundFrom other, List<Node> equalities) {
        if (join.natural() && !(kept.complete() && other.complete())) {
            throw QueryException.notSupported("NATURAL JOIN on a table with columns that are not replicated");
        }
        List<Column> named = new ArrayList<>();
        for (String name : join.using()) {
            named.add(required(kept, name));
            required(other, name);
        }
        List<Column> common = new ArrayList<>();
        List<Column> rest = new ArrayList<>();
        List<Column> others = new ArrayList<>(other.columns());
        for (Column column : kept.columns()) {
            Column twin = column.merged()
                    ? null
                    : other.find(new Node.Name(null, null, column.field().name()), "from clause");
            if (twin != null && (join.natural() ? !column.invisible() && !twin.invisible() : named.contains(column))) {
                equalities.add(Node.Call.of("=", column.qualifiedName(), twin.qualifiedName()));
                common.add(column);
                others.set(other.columns().indexOf(twin), twin.mergedAway());
            } else {
                rest.add(column);
            }
        }
        return BoundFrom.concat(BoundFrom.concat(common, rest), others);
    }

    private static Column required(BoundFrom tables, String name) {
        Column column = tables.find(new Node.Name(null, null, name), "from clause");
        if (column == null) {
            throw new QueryException(ErrorCode.UNKNOWN_COLUMN, "Unknown column '" + name + "' in 'from clause'");
        }
        return column;
    }

    /** A query's result as a table. Unless MySQL merges the query, it stores the values as columns of their types. */
    static QueryBlock asTable(QueryBlock query, List<String> names) {
        QueryBlock rows = named(query, names);
        return rows.merges()
                ? rows
                : rows.withFields(rows.fields().stream()
                        .map(field -> field.with(stored(field.value())))
                        .toList());
    }

    private static Expr stored(Expr value) {
        return value.type() instanceof ColumnType.Int integer
                ? value.withType(narrowed(integer))
                : value.settled().withConstant(null);
    }

    static ColumnType narrowed(ColumnType.Int type) {
        return type.bytes() == 8 && type.displayWidth() > 0 && type.displayWidth() <= WIDEST_INT
                ? new ColumnType.Int(4, type.unsigned(), false, type.displayWidth())
                : type;
    }

    /** Applies a list of column names, if there is one, and checks that the names differ. */
    static QueryBlock named(QueryBlock rows, List<String> names) {
        if (!names.isEmpty() && names.size() != rows.fields().size()) {
            throw QueryException.notSupported("a list of column names that is not as long as the select list");
        }
        Set<String> seen = new HashSet<>();
        List<Field> fields = new ArrayList<>();
        for (Field field : rows.fields()) {
            String name = names.isEmpty() ? field.name() : names.get(fields.size());
            if (!seen.add(name.toLowerCase(Locale.ROOT))) {
                throw new QueryException(ErrorCode.DUPLICATE_COLUMN, "Duplicate column name '" + name + "'");
            }
            fields.add(new Field(name, field.value(), field.origin()));
        }
        return rows.withFields(fields);
    }

    static QueryException duplicateAlias(String alias) {
        return new QueryException(ErrorCode.DUPLICATE_ALIAS, "Not unique table/alias: '" + alias + "'");
    }
}
