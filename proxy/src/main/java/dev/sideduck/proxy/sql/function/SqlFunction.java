package dev.sideduck.proxy.sql.function;

import dev.sideduck.proxy.sql.expr.Expr;
import java.util.List;
import java.util.function.Function;

/**
 * A function or an operator of MySQL.
 *
 * @param names its name and synonyms, in upper case
 * @param limits for the documentation: which of its uses are refused, if any
 * @param copies whether a string that it gives may be a copy of its arguments
 */
public record SqlFunction(
        List<String> names, int fewest, int most, String limits, boolean copies, Function<Call, Expr> body) {
    public static final int MANY = Integer.MAX_VALUE;

    /** Takes the names separated by commas, and the least and the greatest number of arguments. */
    public static SqlFunction of(String names, int fewest, int most, Function<Call, Expr> body) {
        return new SqlFunction(List.of(names.split(", ", -1)), fewest, most, "", true, body);
    }

    public SqlFunction limitedBy(String note) {
        return new SqlFunction(names, fewest, most, note, copies, body);
    }

    /** For a function that builds no string in SQL, or that reserves the memory for it by itself. */
    public SqlFunction unreserved() {
        return new SqlFunction(names, fewest, most, limits, false, body);
    }
}
