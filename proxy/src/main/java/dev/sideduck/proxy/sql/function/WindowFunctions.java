package dev.sideduck.proxy.sql.function;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.CommonType;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Types;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The functions that exist only over a window. */
public final class WindowFunctions {
    public static final Set<String> NAMES = Set.of(
            "ROW_NUMBER",
            "RANK",
            "DENSE_RANK",
            "PERCENT_RANK",
            "CUME_DIST",
            "NTILE",
            "LAG",
            "LEAD",
            "FIRST_VALUE",
            "LAST_VALUE",
            "NTH_VALUE");

    private WindowFunctions() {}

    /** Takes the window's OVER clause in DuckDB's SQL. */
    public static Expr apply(String name, List<Expr> arguments, String over, Settings settings) {
        String function = name.toLowerCase(Locale.ROOT);
        boolean unsigned = !settings.mariaDb();
        return switch (name + "/" + arguments.size()) {
            case "ROW_NUMBER/0", "RANK/0", "DENSE_RANK/0" ->
                Expr.of(function + "()" + over, Types.bigint(21, unsigned), false);
            case "PERCENT_RANK/0", "CUME_DIST/0" ->
                Expr.of(function + "()" + over, settings.mariaDb() ? Types.fixedDouble(10) : Types.DOUBLE, false);
            case "NTILE/1" ->
                Expr.of(Sql.call(function, count(name, arguments.get(0), 1)) + over, Types.bigint(21, unsigned), false);
            case "FIRST_VALUE/1",
                    "LAST_VALUE/1",
                    "LAG/1",
                    "LEAD/1",
                    "LAG/2",
                    "LEAD/2",
                    "LAG/3",
                    "LEAD/3",
                    "NTH_VALUE/2" -> {
                Expr value = arguments.get(0).settled();
                Expr fallback = arguments.size() == 3 ? arguments.get(2).settled() : Expr.NULL;
                CommonType type = CommonType.stored(List.of(value, fallback), settings);
                String more = (arguments.size() > 1
                                ? ", " + count(name, arguments.get(1), name.equals("NTH_VALUE") ? 1 : 0)
                                : "")
                        + (arguments.size() > 2 ? ", " + type.carrier(fallback) : "");
                String carrier =
                        value.kind() == Kind.NULL ? Sql.when("FALSE", type.carrier(fallback)) : type.carrier(value);
                yield type.result(function + "(" + carrier + more + ")" + over, value.nullable() || fallback.nullable())
                        .withConstant(null);
            }
            default -> throw QueryException.notSupported(name + " with " + arguments.size() + " arguments");
        };
    }

    private static long count(String name, Expr argument, int least) {
        if (argument.constant() instanceof Value.Int number
                && number.value().bitLength() < Integer.SIZE
                && number.value().intValue() >= least) {
            return number.value().longValue();
        }
        throw QueryException.notSupported(name + " with a count that is not a constant of at least " + least);
    }
}
