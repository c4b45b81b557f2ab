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
import java.util.stream.IntStream;

/** Translates UNION, INTERSECT and EXCEPT. Rows are told apart by their keys, so DuckDB's own forms do not serve. */
final class SetOperations {
    private final Settings settings;
    private final Progress progress;

    SetOperations(Settings settings, Progress progress) {
        this.settings = settings;
        this.progress = progress;
    }

    static void checkSameWidth(Rows one, Rows other) {
        if (one.fields().size() != other.fields().size()) {
            throw new QueryException(
                    ErrorCode.UNEQUAL_SELECTS, "The used SELECT statements have a different number of columns");
        }
    }

    Rows combine(String operator, boolean all, List<Rows> operands) {
        Rows first = operands.get(0);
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
            fields.add(new Field(
                    field.name(), FromBinder.asColumn(type.result("", nullable).withConstant(null)), null));
        }
        List<String> queries = operands.stream()
                .map(operand -> operand.select(IntStream.range(0, types.size())
                        .mapToObj(i -> types.get(i).carrier(settled(operand, i)))
                        .toList()))
                .toList();
        Rows shape = Rows.of(fields, "");
        Rows rows = operator.equals("UNION") ? read(shape, unionAll(queries)) : read(shape, queries.get(0));
        for (int i = 1; i < queries.size() && !operator.equals("UNION"); i++) {
            rows = filter(rows, read(shape, queries.get(i)), operator.equals("EXCEPT"), all);
        }
        return all ? rows : rows.distinct(fields.size(), progress.newAlias());
    }

    /** A balanced tree keeps a union of thousands of rows within DuckDB's limit on depth. */
    private static String unionAll(List<String> queries) {
        int half = queries.size() / 2;
        return half == 0
                ? queries.get(0)
                : "(" + unionAll(queries.subList(0, half)) + ") UNION ALL ("
                        + unionAll(queries.subList(half, queries.size())) + ")";
    }

    private static Expr settled(Rows rows, int column) {
        return rows.fields().get(column).value().settled();
    }

    private Rows read(Rows shape, String query) {
        String alias = progress.newAlias();
        progress.wrote(query);
        return Rows.of(shape.fieldsOf(alias), " FROM (" + query + ") AS " + alias);
    }

    /** With ALL, the nth of equal rows on the left is matched only by the nth on the right. */
    private Rows filter(Rows left, Rows right, boolean except, boolean all) {
        String leftAlias = progress.newAlias();
        String rightAlias = progress.newAlias();
        List<Field> kept = left.fieldsOf(leftAlias);
        List<Field> others = right.fieldsOf(rightAlias);
        List<String> conditions = new ArrayList<>();
        for (int i = 0; i < kept.size(); i++) {
            conditions.add(Rows.key(kept.get(i).value()) + " IS NOT DISTINCT FROM "
                    + Rows.key(others.get(i).value()));
        }
        if (all) {
            conditions.add(leftAlias + ".c" + kept.size() + " = " + rightAlias + ".c" + kept.size());
        }
        return Rows.of(
                kept,
                " FROM (" + numbered(left, all) + ") AS " + leftAlias + (except ? " ANTI" : " SEMI") + " JOIN ("
                        + numbered(right, all) + ") AS " + rightAlias + " ON " + String.join(" AND ", conditions));
    }

    private static String numbered(Rows rows, boolean all) {
        List<String> list =
                new ArrayList<>(rows.values().stream().map(Expr::carrier).toList());
        if (all) {
            list.add(rows.values().stream()
                    .map(Rows::key)
                    .collect(Collectors.joining(", ", "row_number() OVER (PARTITION BY ", ")")));
        }
        return rows.select(list);
    }
}
