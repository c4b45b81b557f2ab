package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates the rows that go into a temporary table. Each column arrives as exactly its {@link #duckDbType}. */
public final class StoredValues {
    private final QueryBinder queries;
    private final Settings settings;
    private final Progress progress;

    StoredValues(QueryBinder queries, Settings settings, Progress progress) {
        this.queries = queries;
        this.settings = settings;
        this.progress = progress;
    }

    public static String duckDbType(ColumnType type) {
        if (type instanceof ColumnType.Decimal decimal) {
            return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
        }
        return type instanceof ColumnType.Timestamp ? "TIMESTAMPTZ" : StoredForms.duckDbType(type);
    }

    QueryBlock bind(Query.Stored stored) {
        List<Query.Target> targets = stored.targets();
        if (stored.query() != null) {
            QueryBlock source = queries.bind(stored.query(), Scope.EMPTY).nested(progress.newAlias());
            return source.withFields(fields(targets, row(targets, source.values(), 1)));
        }
        StringJoiner rows = new StringJoiner(", ");
        int number = 0;
        for (List<@Nullable Node> row : stored.rows()) {
            List<@Nullable Expr> values = new ArrayList<>();
            row.forEach(node -> values.add(node == null ? null : constant(node)));
            String sql = "(" + String.join(", ", row(targets, values, ++number)) + ", " + number + ")";
            progress.wrote(sql);
            rows.add(sql);
        }
        String alias = progress.newAlias();
        return QueryBlock.of(
                fields(
                        targets,
                        IntStream.range(0, targets.size())
                                .mapToObj(i -> alias + ".col" + i)
                                .toList()),
                " FROM (VALUES " + rows + ") AS " + alias,
                RowOrder.of(List.of(RowOrder.SortKey.ascending(alias + ".col" + targets.size()))));
    }

    private static List<Field> fields(List<Query.Target> targets, List<String> values) {
        List<Field> fields = new ArrayList<>();
        for (Query.Target target : targets) {
            ColumnType type = target.column().type();
            String sql = Sql.cast(values.get(fields.size()), duckDbType(type));
            fields.add(
                    new Field(target.column().name(), Expr.of(sql, type, true).withShown(sql), null));
        }
        return fields;
    }

    private List<String> row(List<Query.Target> targets, List<? extends @Nullable Expr> values, int number) {
        if (values.size()
                != targets.stream().filter(target -> target.position() >= 0).count()) {
            throw new QueryException(ErrorCode.VALUE_COUNT, "Column count doesn't match value count at row " + number);
        }
        List<String> row = new ArrayList<>();
        for (Query.Target target : targets) {
            Expr value = target.position() < 0 ? null : values.get(target.position());
            value = value != null ? value : constant(target.byDefault().get());
            String sql = stored(value, target.column());
            row.add(
                    target.insteadOfNull() == null || !value.nullable()
                            ? sql
                            : Sql.call("coalesce", sql, stored(constant(target.insteadOfNull()), target.column())));
        }
        return row;
    }

    private Expr constant(Node node) {
        return queries.expressions().bind(node, Scope.EMPTY);
    }

    private String stored(Expr value, Column column) {
        ColumnType type = column.type();
        String misfit = "converting this value for the column '" + column.name() + "' of a temporary table";
        if (fitsPlainly(value.constant(), type)) {
            return value.sql();
        }
        Expr stored = Assignments.stored(value, type, settings, misfit).possibleDatesOnly();
        String sql = Sql.cast(StoredForms.write(stored.withShown(null), settings.timeZone()), duckDbType(type));
        if (stored.kind().hasDate() && settings.sqlMode().has("NO_ZERO_DATE")) {
            sql = Sql.let(sql, date -> Sql.unless(Sql.call("isinf", date), misfit, date));
        }
        return type instanceof ColumnType.Timestamp
                ? Sql.let(
                        sql,
                        time -> Sql.unless(
                                Sql.call("epoch_us", time) + " NOT BETWEEN 1000000 AND 2147483647999999", misfit, time))
                : sql;
    }

    /** Spares long lists of keys a check for each value, which DuckDB would be slow to plan. */
    private static boolean fitsPlainly(@Nullable Value constant, ColumnType type) {
        if (constant instanceof Value.Int number && type instanceof ColumnType.Int integer) {
            return number.value().signum() >= 0 && number.value().bitLength() < Byte.SIZE * integer.bytes();
        }
        return constant instanceof Value.Text text
                && type instanceof ColumnType.Text column
                && text.value().length() <= column.length()
                && Literals.isPlainAscii(text.value())
                && !text.value().endsWith(" ");
    }
}
