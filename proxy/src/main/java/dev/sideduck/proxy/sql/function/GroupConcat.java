package dev.sideduck.proxy.sql.function;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.replicator.DuckSql;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** GROUP_CONCAT, which tells values apart by their collation and cuts its result at {@code group_concat_max_len}. */
public final class GroupConcat {
    private static final JavaFunction FIRST_OF_EACH_KEY = JavaFunction.of(
            "concat_distinct", VARCHAR, List.of(VARCHAR, VARCHAR), in -> firstOfEachKey(in.text(0), in.text(1)));
    private static final JavaFunction CUT =
            JavaFunction.of("cut_bytes", VARCHAR, List.of(VARCHAR, BIGINT), in -> cut(in.text(0), (int) in.integer(1)));

    public static final List<JavaFunction> JAVA_FUNCTIONS = List.of(FIRST_OF_EACH_KEY, CUT);

    private static final int LONGEST_VARCHAR = 512;

    private GroupConcat() {}

    /** Takes the sort keys of its ORDER BY, and a value that sorts as MySQL reads the rows. */
    public static Expr apply(
            List<Expr> arguments,
            boolean distinct,
            List<String> order,
            String position,
            String separator,
            AggregatedRows rows,
            Settings settings) {
        List<Expr> strings = arguments.stream()
                .map(value ->
                        Strings.toString(distinct || !order.isEmpty() ? value.settled() : value, settings.collation()))
                .toList();
        if (strings.isEmpty()) {
            throw QueryException.notSupported("GROUP_CONCAT of nothing");
        }
        Strings.Common common = Strings.common(strings);
        int bytes = Types.bytesPerCharacter(common.collation());
        if (common.isBinary() || (bytes > 1 && !common.collation().charset().startsWith("utf8"))) {
            throw QueryException.notSupported(
                    "GROUP_CONCAT in the character set " + common.collation().charset());
        }
        String value = strings.stream()
                .map(string -> common.convert(string).sql())
                .collect(Collectors.joining(" || ", "(", ")"));
        List<String> keys = order.isEmpty() && distinct
                ? arguments.stream()
                        .filter(argument -> argument.constant() == null)
                        .map(Keys::order)
                        .toList()
                : order;
        String orderBy = keys.stream().map(key -> key + ", ").collect(Collectors.joining("", " ORDER BY ", position));
        String all = rows.result(new AggregateCall(
                "string_agg",
                false,
                distinct ? List.of(keyed(strings, value), "''") : List.of(value, DuckSql.string(separator)),
                orderBy));
        String joined = distinct ? FIRST_OF_EACH_KEY.call(all, DuckSql.string(separator)) : all;
        long limit = Math.min(settings.groupConcatMaxLen(), Integer.MAX_VALUE);
        String sql = bytes == 1
                ? Sql.call("left", joined, limit)
                : Sql.let(
                        joined,
                        text -> Sql.when(Sql.call("strlen", text) + " > " + limit, CUT.call(text, limit), text));
        ColumnType type = limit <= LONGEST_VARCHAR
                ? Types.string(limit, common.collation())
                : new ColumnType.Text(ColumnType.Size.MEDIUM, limit * bytes * bytes, common.collation());
        return Expr.of(sql, type, true)
                .withText(common.coercibility(), common.ascii() && Literals.isPlainAscii(separator));
    }

    /** The key and the value, each after its length. */
    private static String keyed(List<Expr> strings, String value) {
        String key = strings.stream()
                .map(string -> measured(Sql.cast(Keys.equality(string), "VARCHAR")))
                .collect(Collectors.joining(" || ", "(", ")"));
        return measured(key) + " || " + measured(value);
    }

    private static String measured(String text) {
        return Sql.let(text, value -> "(length(" + value + ") || ':' || " + value + ")");
    }

    private static String firstOfEachKey(String pairs, String separator) {
        Map<String, String> values = new LinkedHashMap<>();
        List<String> pair = new ArrayList<>(2);
        int at = 0;
        while (at < pairs.length()) {
            int start = pairs.indexOf(':', at) + 1;
            at = pairs.offsetByCodePoints(start, Integer.parseInt(pairs, at, start - 1, 10));
            pair.add(pairs.substring(start, at));
            if (pair.size() == 2) {
                values.putIfAbsent(pair.get(0), pair.get(1));
                pair.clear();
            }
        }
        return String.join(separator, values.values());
    }

    private static String cut(String text, int limit) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int end = limit;
        while ((bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, StandardCharsets.UTF_8);
    }
}
