package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.expr.TemporalText.MICROS_PER_DAY;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.replicator.DuckSql;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What follows INTERVAL.
 *
 * @param amount the SQL for a number of months or of microseconds
 * @param constant that number, if it is known before the query runs
 * @param wholeDays whether the unit leaves a date a date
 * @param digits those that it brings after the point
 */
record Interval(String amount, @Nullable Long constant, boolean months, boolean wholeDays, int digits) {
    static final JavaFunction PARSE =
            JavaFunction.of("parse_interval", BIGINT, List.of(VARCHAR, VARCHAR), in -> parse(in.text(0), in.text(1)));

    private static final Map<String, Long> MONTHS = Map.of("YEAR", 12L, "QUARTER", 3L, "MONTH", 1L);
    private static final Map<String, Long> MICROS = Map.of(
            "WEEK",
            7 * MICROS_PER_DAY,
            "DAY",
            MICROS_PER_DAY,
            "HOUR",
            3600 * Moments.MILLION,
            "MINUTE",
            60 * Moments.MILLION,
            "SECOND",
            Moments.MILLION,
            "MICROSECOND",
            1L);
    private static final List<String> FIELDS =
            List.of("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "MICROSECOND");
    private static final Pattern NUMBERS = Pattern.compile(" *+-?\\d{1,7}+(?:[ -/:]++\\d{1,6}+){0,4}+");

    static boolean countsMonths(String unit) {
        return MONTHS.containsKey(unit) || unit.equals("YEAR_MONTH");
    }

    /** In months or in microseconds. */
    static long size(String unit) {
        return Objects.requireNonNull((countsMonths(unit) ? MONTHS : MICROS).get(unit));
    }

    static Interval of(Call call, int index, int sign) {
        String unit = call.words().get(0);
        Expr value = call.argument(index);
        int digits = unit.endsWith("MICROSECOND")
                ? Moments.MOST_DIGITS
                : unit.equals("SECOND") ? Moments.digitsOfSeconds(value) : 0;
        Long constant = null;
        String amount;
        if (unit.contains("_")) {
            amount = PARSE.call(Moments.text(call, index), DuckSql.string(unit));
            constant = value.constant() instanceof Value.Text text ? parse(text.value(), unit) : null;
        } else if (unit.equals("SECOND") && !value.kind().isInteger()) {
            // Here the digits beyond microseconds are cut.
            Expr seconds = call.number(index).precise();
            amount = seconds.kind() == Kind.DECIMAL && seconds.scale() <= Moments.MOST_DIGITS
                    ? Moments.secondsToMicros(call, index)
                    : Sql.cast(
                            Sql.infix(
                                    Sql.call(
                                            "trunc",
                                            Sql.cast(Sql.cast(seconds, "VARCHAR"), Decimals.widest(18)),
                                            Moments.MOST_DIGITS),
                                    "*",
                                    Moments.MILLION),
                            "BIGINT");
        } else {
            if (call.settings().mariaDb()
                    && !value.kind().isInteger()
                    && value.kind() != Kind.NULL
                    && !(value.constant() instanceof Value.Text text
                            && text.value().matches("-?\\d+"))) {
                throw call.refusal("by an amount that is no integer");
            }
            Expr count = call.integer(index);
            amount = Sql.infix(Sql.cast(count, "BIGINT"), "*", size(unit));
            if (count.constant() instanceof Value.Int number
                    && number.value()
                                    .abs()
                                    .compareTo(BigInteger.valueOf(Integer.MAX_VALUE
                                            / (countsMonths(unit) ? 12 : unit.matches("WEEK|DAY") ? 1000 : 2)))
                            < 0) {
                constant = number.value().longValue() * size(unit);
            }
        }
        return new Interval(
                constant != null ? Long.toString(sign * constant) : Sql.infix(amount, "*", sign),
                constant != null ? Long.valueOf(sign * constant) : null,
                countsMonths(unit),
                countsMonths(unit) || unit.equals("DAY") || unit.equals("WEEK"),
                digits);
    }

    /** A text such as '1 2:30'. Where it has too few numbers, they are the last ones. */
    private static long parse(String text, String unit) {
        String[] ends = unit.split("_", -1);
        List<String> fields = FIELDS.subList(FIELDS.indexOf(ends[0]), FIELDS.indexOf(ends[1]) + 1);
        String[] numbers = text.replaceFirst("^\\D+", "").split("\\D+", -1);
        if (!NUMBERS.matcher(text).matches()
                || numbers.length > fields.size()
                || (numbers.length == 1 && ends[1].equals("MICROSECOND"))) {
            throw QueryException.notSupported("this text as an INTERVAL of " + unit);
        }
        long amount = 0;
        for (int i = 0; i < numbers.length; i++) {
            String field = fields.get(fields.size() - numbers.length + i);
            amount += Long.parseLong(
                            field.equals("MICROSECOND")
                                    ? (numbers[i] + "00000").substring(0, Moments.MOST_DIGITS)
                                    : numbers[i])
                    * size(field);
        }
        return text.strip().startsWith("-") ? -amount : amount;
    }

    String sql() {
        return months ? Sql.call("to_months", Sql.cast(amount, "INTEGER")) : Sql.call("to_microseconds", amount);
    }
}
