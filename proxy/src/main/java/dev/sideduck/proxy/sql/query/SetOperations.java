package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.CommonType;
import dev.sideduck.proxy.sql.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Translates UNION, INTERSECT and EXCEPT. Rows are told apart by their keys, so DuckDB's own forms do not serve. */
final class SetOperations {
    private final Sorting sorting;
    private final Settings settings;
    private final Progress progress;

    SetOperations(Sorting sorting, Settings settings, Progress progress) {
        this.sorting = sorting;
        this.settings = settings;
        this.progress = progress;
    }

    static void checkSameWidth(QueryBlock one, QueryBlock other) {
        if (one.fields().size() != other.fields().size()) {
            throw new QueryException(
                    ErrorCode.UNEQUAL_SELECTS, "The used SELECT statements have a different number of columns");
        }
    }

    QueryBlock combine(String operator, boolean all, List<QueryBlock> operands) {
        QueryBlock first = operands.get(0);
        operands.forEach(operand -> checkSameWidth(first, operand));
        List<CommonType> types = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (Field field : first.fields()) {
            int index = fields.size();
            List<Expr> values =
                    operands.stream().map(operand -> settled(operand, index)).toList();
            CommonType type = CommonType.stored(values, settings);
            if (type.shape().coercibility() == Coercibility.NONE) {
                throw QueryException.notSupported(operator + " of text in different collations");
            }
            types.add(type);
            boolean nullable = switch (operator) {
                case "UNION" -> values.stream().anyMatch(Expr::nullable);
                case "EXCEPT" -> values.get(0).nullable();
                default -> values.stream().allMatch(Expr::nullable);
            };
            fields.add(new Field(field.name(), type.result("", nullable).withConstant(null), null));
        }
        QueryBlock shape = QueryBlock.of(fields, "", RowOrder.NONE);
        QueryBlock rows = read(shape, operator.equals("UNION") ? operands : List.of(first), types);
        for (int i = 1; i < operands.size() && !operator.equals("UNION"); i++) {
            rows = filter(rows, read(shape, List.of(operands.get(i)), types), operator.equals("EXCEPT"), all);
        }
        return all ? rows : sorting.distinct(rows, fields.size());
    }

    /** All the operands' rows in the common types. Each row has its operand's index, and its place within that. */
    private QueryBlock read(QueryBlock shape, List<QueryBlock> operands, List<CommonType> types) {
        List<String> queries = new ArrayList<>();
        for (int start = 0, end; start < operands.size(); start = end) {
            end = start + 1;
            while (end < operands.size() && isConstantRow(operands.get(start)) && isConstantRow(operands.get(end))) {
                end++;
            }
            queries.add(select(operands.subList(start, end), start, types));
        }
        String query = unionAll(queries);
        progress.wrote(query);
        String alias = progress.newAlias();
        RowOrder order = RowOrder.of(Stream.of(0, 1)
                .map(i -> RowOrder.SortKey.ascending(alias + ".c" + (types.size() + i)))
                .toList());
        return QueryBlock.of(shape.fieldsOf(alias), " FROM (" + query + ") AS " + alias, order);
    }

    private static boolean isConstantRow(QueryBlock rows) {
        return rows.with().isEmpty()
                && rows.rest().isEmpty()
                && rows.values().stream()
                        .allMatch(value -> value.isScalar() && value.columns().isEmpty());
    }

    /** Several rows of constants become one list for each column, which DuckDB plans far faster than a union. */
    private static String select(List<QueryBlock> run, int index, List<CommonType> types) {
        List<String> list = new ArrayList<>();
        for (CommonType type : types) {
            int column = list.size();
            String values =
                    run.stream().map(row -> type.carrier(settled(row, column))).collect(Collectors.joining(", "));
            list.add(run.size() == 1 ? values : "unnest([" + values + "])");
        }
        list.add(
                run.size() == 1
                        ? Integer.toString(index)
                        : "unnest(range(" + index + ", " + (index + run.size()) + "))");
        list.add(run.get(0).order().position());
        return run.get(0).select(list);
    }

    /** A balanced tree keeps a union of thousands of rows within DuckDB's limit on depth. */
    private static String unionAll(List<String> queries) {
        int half = queries.size() / 2;
        return half == 0
                ? queries.get(0)
                : "(" + unionAll(queries.subList(0, half)) + ") UNION ALL ("
                        + unionAll(queries.subList(half, queries.size())) + ")";
    }

    private static Expr settled(QueryBlock rows, int column) {
        return rows.fields().get(column).value().settled();
    }

    /** With ALL, the nth of equal rows on the left is matched only by the nth on the right. */
    private QueryBlock filter(QueryBlock left, QueryBlock right, boolean except, boolean all) {
        String leftAlias = progress.newAlias();
        String rightAlias = progress.newAlias();
        List<Field> kept = left.fieldsOf(leftAlias);
        List<Field> others = right.fieldsOf(rightAlias);
        List<String> conditions = new ArrayList<>();
        for (int i = 0; i < kept.size(); i++) {
            conditions.add(QueryBlock.key(kept.get(i).value()) + " IS NOT DISTINCT FROM "
                    + QueryBlock.key(others.get(i).value()));
        }
        if (all) {
            conditions.add(leftAlias + ".c" + (kept.size() + 1) + " = " + rightAlias + ".c" + (kept.size() + 1));
        }
        return QueryBlock.of(
                kept,
                " FROM (" + numbered(left, all) + ") AS " + leftAlias + (except ? " ANTI" : " SEMI") + " JOIN ("
                        + numbered(right, all) + ") AS " + rightAlias + " ON " + String.join(" AND ", conditions),
                RowOrder.of(List.of(RowOrder.SortKey.ascending(leftAlias + ".c" + kept.size()))));
    }

    private static String numbered(QueryBlock rows, boolean all) {
        List<String> list =
                new ArrayList<>(rows.values().stream().map(Expr::carrier).toList());
        list.add(rows.order().position());
        if (all) {
            list.add(rows.values().stream()
                    .map(QueryBlock::key)
                    .collect(Collectors.joining(
                            ", ",
                            "row_number() OVER (PARTITION BY ",
                            rows.order().orderBy() + ")")));
        }
        return rows.select(list);
    }
}
