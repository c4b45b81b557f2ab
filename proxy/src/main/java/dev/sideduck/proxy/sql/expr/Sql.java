package dev.sideduck.proxy.sql.expr;

import dev.sideduck.proxy.sql.RuntimeErrors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds DuckDB expressions. A client's text must first go through {@code DuckSql.string}. */
public final class Sql {
    /** Repeating so little cannot make a translation grow out of bounds. */
    private static final int LONGEST_REPEATED = 100;

    /** How many variables are in scope where this thread is writing SQL. It names the next one, so none hides another. */
    private static final ThreadLocal<int[]> VARIABLES = ThreadLocal.withInitial(() -> new int[1]);

    static final Pattern COLUMN = Pattern.compile("\\b(t\\d++)\\.(c\\d++|\"(?:[^\"]|\"\")*+\")");

    private Sql() {}

    /** False if the SQL surely has the same value in every row. */
    public static boolean mentionsColumn(String sql) {
        return COLUMN.matcher(sql).find() || sql.contains("random(");
    }

    /** {@code name(arguments)}, each argument being an {@link Expr}, SQL or a number. */
    public static String call(String name, Object... arguments) {
        return name + "(" + list(Arrays.asList(arguments)) + ")";
    }

    public static String list(List<?> values) {
        return values.stream().map(Sql::text).collect(Collectors.joining(", "));
    }

    public static String infix(Object left, String operator, Object right) {
        return "(" + text(left) + " " + operator + " " + text(right) + ")";
    }

    public static String concatenate(List<?> strings) {
        return chain("||", strings);
    }

    /** Operands of an associative operator, in a balanced tree, as DuckDB limits the depth of an expression. */
    public static String chain(String operator, List<?> operands) {
        int half = operands.size() / 2;
        return half == 0
                ? text(operands.get(0))
                : infix(
                        chain(operator, operands.subList(0, half)),
                        operator,
                        chain(operator, operands.subList(half, operands.size())));
    }

    public static String cast(Object value, String duckDbType) {
        return "CAST(" + text(value) + " AS " + duckDbType + ")";
    }

    /** Conditions and results in turn, then the ELSE if there is one. */
    public static String when(Object... parts) {
        StringBuilder sql = new StringBuilder("CASE");
        for (int i = 0; i + 1 < parts.length; i += 2) {
            sql.append(" WHEN ").append(text(parts[i])).append(" THEN ").append(text(parts[i + 1]));
        }
        if (parts.length % 2 == 1) {
            sql.append(" ELSE ").append(text(parts[parts.length - 1]));
        }
        return sql.append(" END").toString();
    }

    /** The value, unless a row meets the condition: then the query is refused. */
    public static String unless(String condition, String construct, Object value) {
        return when(condition, RuntimeErrors.refuse(construct), value);
    }

    /**
     * Lets {@code body} use a value many times while it is written and evaluated once. DuckDB allows no subquery in the
     * body, so every expression of the client's that the body uses must be passed in this way.
     */
    public static String let(Object value, UnaryOperator<String> body) {
        return letAll(List.of(value), names -> body.apply(names.get(0)));
    }

    public static String let(Object first, Object second, BiFunction<String, String, String> body) {
        return letAll(List.of(first, second), names -> body.apply(names.get(0), names.get(1)));
    }

    public static String letAll(List<?> values, Function<List<String>, String> body) {
        int[] inScope = VARIABLES.get();
        int outer = inScope[0];
        Map<String, String> bound = new LinkedHashMap<>();
        List<String> names = new ArrayList<>();
        for (Object value : values) {
            String sql = text(value);
            names.add(isLeaf(value) ? sql : bound.computeIfAbsent(sql, same -> "v" + ++inScope[0]));
        }
        try {
            String result = body.apply(names);
            return bound.isEmpty()
                    ? result
                    : "invoke(lambda " + String.join(", ", bound.values()) + ": " + result + ", "
                            + String.join(", ", bound.keySet()) + ")";
        } finally {
            inScope[0] = outer;
        }
    }

    /** Like {@link #letAll}, for a body that needs the values' types. */
    public static String share(List<Expr> values, Function<List<Expr>, String> body) {
        List<String> carriers = values.stream()
                .filter(value -> !isLeaf(value))
                .flatMap(value -> Stream.concat(Stream.of(value.carrier()), Stream.ofNullable(value.shown())))
                .toList();
        return letAll(carriers, names -> {
            Iterator<String> name = names.iterator();
            List<Expr> shared = new ArrayList<>();
            for (Expr value : values) {
                shared.add(
                        isLeaf(value)
                                ? value
                                : value.carriedBy(name.next())
                                        .withShown(value.shown() == null ? null : name.next())
                                        .withTerm(value.term()));
            }
            return body.apply(shared);
        });
    }

    /** For a body that repeats only {@code repeated}. The other values stay lazy if it needs no variable. */
    public static String shareOrRepeat(Expr repeated, List<Expr> values, Function<List<Expr>, String> body) {
        return repeated.isScalar() && repeated.carrier().length() <= LONGEST_REPEATED
                ? body.apply(values)
                : share(values, body);
    }

    private static boolean isLeaf(Object value) {
        return value instanceof Expr expr
                ? expr.constant() != null || expr.kind() == Kind.NULL || expr.isColumn()
                : value instanceof Number;
    }

    private static String text(Object part) {
        return part instanceof Expr expr ? expr.sql() : part.toString();
    }
}
