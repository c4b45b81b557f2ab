package dev.sideduck.proxy.sql.function;

import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A call of one of DuckDB's aggregates.
 *
 * @param clauses what stands after its arguments, such as an ORDER BY with a space before it
 */
public record AggregateCall(String function, boolean distinct, List<String> arguments, String clauses) {
    private static final Set<String> MERGEABLE =
            Set.of("count", "sum", "min", "max", "first", "bit_and", "bit_or", "bit_xor", "arg_min_null");

    public static AggregateCall of(String function, String... arguments) {
        return new AggregateCall(function, false, List.of(arguments), "");
    }

    public String sql() {
        return function + "(" + (distinct ? "DISTINCT " : "") + String.join(", ", arguments) + clauses + ")";
    }

    /** Whether its result for a group follows from its results for the parts of that group. */
    public boolean isMergeable() {
        return !distinct && clauses.isEmpty() && MERGEABLE.contains(function);
    }

    /** The aggregate over the parts. {@code part} gives the column that holds a call's result for each part. */
    public String merged(Function<AggregateCall, String> part) {
        return switch (function) {
            case "count" -> "CAST(coalesce(sum(" + part.apply(this) + "), 0) AS BIGINT)";
            case "arg_min_null" ->
                of(function, part.apply(this), part.apply(of("min", arguments.get(1))))
                        .sql();
            default -> of(function, part.apply(this)).sql();
        };
    }
}
