package dev.sideduck.proxy.sql.function.table;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Widths;
import dev.sideduck.proxy.sql.function.ArithmeticOperators;
import dev.sideduck.proxy.sql.function.BitOperators;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.ComparisonOperators;
import dev.sideduck.proxy.sql.function.Conditionals;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.LogicalOperators;
import dev.sideduck.proxy.sql.function.PatternOperators;
import dev.sideduck.proxy.sql.function.SessionFunctions;
import dev.sideduck.proxy.sql.function.SqlFunction;
import dev.sideduck.proxy.sql.function.Volatiles;
import dev.sideduck.proxy.sql.function.json.JsonReading;
import dev.sideduck.proxy.sql.function.json.JsonTypes;
import dev.sideduck.proxy.sql.function.json.JsonWriting;
import dev.sideduck.proxy.sql.function.number.MathFunctions;
import dev.sideduck.proxy.sql.function.string.Addresses;
import dev.sideduck.proxy.sql.function.string.Ciphers;
import dev.sideduck.proxy.sql.function.string.Encodings;
import dev.sideduck.proxy.sql.function.string.RegexFunctions;
import dev.sideduck.proxy.sql.function.string.SearchFunctions;
import dev.sideduck.proxy.sql.function.string.StringFunctions;
import dev.sideduck.proxy.sql.function.time.ClockFunctions;
import dev.sideduck.proxy.sql.function.time.DateArithmetic;
import dev.sideduck.proxy.sql.function.time.DateConstructors;
import dev.sideduck.proxy.sql.function.time.DateFormats;
import dev.sideduck.proxy.sql.function.time.DateParts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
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
            MathFunctions.FAMILY,
            DateParts.FAMILY,
            DateArithmetic.FAMILY,
            DateConstructors.FAMILY,
            DateFormats.FAMILY,
            ClockFunctions.FAMILY,
            RegexFunctions.FAMILY,
            Encodings.FAMILY,
            Addresses.FAMILY,
            Ciphers.FAMILY,
            JsonReading.FAMILY,
            JsonWriting.FAMILY,
            SessionFunctions.FAMILY);

    private static final Map<String, SqlFunction> BY_NAME = FAMILIES.stream()
            .flatMap(family -> family.functions().stream())
            .flatMap(function -> function.names().stream().map(name -> Map.entry(name, function)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private static final Set<String> TAKE_ANY_ZERO_DATE =
            Set.of("CASE", "IF", "COALESCE", "IFNULL", "IS NULL", "ISNULL", "CONCAT", "YEAR", "DATE_FORMAT");

    private static final Pattern COLLATING = Pattern.compile("LOCATE|INSTR|FIELD|GREATEST|LEAST|REGEXP.*|RLIKE");

    private FunctionTable() {}

    public static boolean has(String name) {
        return BY_NAME.containsKey(name);
    }

    public static SqlFunction named(String name) {
        SqlFunction function = BY_NAME.get(name);
        if (function == null) {
            throw QueryException.notSupported("the function " + name);
        }
        return function;
    }

    public static Expr apply(
            String name, List<Expr> arguments, List<String> words, Settings settings, Volatiles volatiles) {
        return apply(new Call(name, arguments, words, settings, volatiles, FunctionTable::apply));
    }

    private static Expr apply(Call call) {
        return emit(call)
                .withTerm(new Term.Application(
                        call.name(), call.arguments(), call.words(), arguments -> emit(call.withArguments(arguments))));
    }

    private static Expr emit(Call call) {
        SqlFunction function = named(call.name());
        if (call.size() < function.fewest() || call.size() > function.most()) {
            throw new QueryException(
                    ErrorCode.ARGUMENT_COUNT,
                    "Incorrect parameter count in the call to native function '" + call.name() + "'");
        }
        List<Expr> arguments = TAKE_ANY_ZERO_DATE.contains(call.name())
                ? call.arguments()
                : call.arguments().stream().map(Quirk::withoutPickedZero).toList();
        Expr result = reserved(function, JsonTypes.relaxed(call.withArguments(arguments)));
        Decimals.checkScale(result, call.settings());
        if (COLLATING.matcher(call.name()).matches()
                && arguments.stream().anyMatch(value -> value.kind() == Kind.TEXT)) {
            result = result.with(Quirk.COLLATED);
        }
        return result.kind() == Kind.INT || result.kind() == Kind.DECIMAL
                ? Quirk.DIGIT_SHORT.passedOn(arguments, result)
                : result;
    }

    /** A string that is built of long ones first reserves the memory for them, and for its steps. */
    private static Expr reserved(SqlFunction function, Call call) {
        Expr result = function.body().apply(call);
        List<Expr> strings =
                call.arguments().stream().filter(FunctionTable::isText).toList();
        if (!function.copies()
                || !isText(result)
                || result.constant() != null
                || call.arguments().stream().allMatch(value -> value.constant() != null)
                || strings.stream().mapToLong(Expr::width).sum() <= Widths.SHORT) {
            return result;
        }
        // Joining many strings copies each at every level of a tree, and bytes pass through hex.
        int steps = Integer.SIZE
                - Integer.numberOfLeadingZeros(Math.max(1, strings.size() - 1))
                + (call.arguments().stream().anyMatch(value -> value.kind() == Kind.BYTES) ? 2 : 0);
        return result.withSql(Sql.share(call.arguments(), shared -> {
                    List<String> sizes = shared.stream()
                            .filter(FunctionTable::isText)
                            .map(Widths::bytes)
                            .toList();
                    return Widths.reserved(
                            Sql.infix(Sql.chain("+", sizes), "*", Sql.cast(steps, "BIGINT")),
                            function.body().apply(call.withArguments(shared)).sql(),
                            strings,
                            shared.stream()
                                    .filter(value -> value.constant() == null)
                                    .map(Expr::carrier)
                                    .toList());
                }))
                .withNumber(result.number());
    }

    private static boolean isText(Expr value) {
        return value.kind().isString() || value.kind() == Kind.JSON;
    }
}
