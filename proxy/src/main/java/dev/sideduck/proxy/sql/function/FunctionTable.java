package dev.sideduck.proxy.sql.function;

import dev.sideduck.proxy.error.ErrorCode;
import dev.sideduck.proxy.error.QueryException;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.function.string.SearchFunctions;
import dev.sideduck.proxy.sql.function.string.StringFunctions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Every scalar function and operator that can be translated. */
public final class FunctionTable {
    public static final List<Family> FAMILIES = List.of(
            LogicalOperators.FAMILY,
            ComparisonOperators.FAMILY,
            PatternOperators.FAMILY,
            ArithmeticOperators.FAMILY,
            BitOperators.FAMILY,
            Conditionals.FAMILY,
            Casts.FAMILY,
            StringFunctions.FAMILY,
            SearchFunctions.FAMILY,
            SessionFunctions.FAMILY);

    private static final Map<String, SqlFunction> BY_NAME = FAMILIES.stream()
            .flatMap(family -> family.functions().stream())
            .flatMap(function -> function.names().stream().map(name -> Map.entry(name, function)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private FunctionTable() {}

    public static SqlFunction named(String name) {
        SqlFunction function = BY_NAME.get(name);
        if (function == null) {
            throw QueryException.notSupported("the function " + name);
        }
        return function;
    }

    public static Expr apply(Call call) {
        SqlFunction function = named(call.name());
        if (call.size() < function.fewest() || call.size() > function.most()) {
            throw new QueryException(
                    ErrorCode.ARGUMENT_COUNT,
                    "Incorrect parameter count in the call to native function '" + call.name() + "'");
        }
        Expr result = function.body().apply(call);
        Decimals.checkScale(result, call.settings());
        return result;
    }
}
