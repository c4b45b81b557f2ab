package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.proxy.sql.expr.Types;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A column of times, of which a function reads only the day or the hour. */
record TruncatedTime(Expr time, boolean hourly) {
    private static final Set<String> OF_DAYS = Set.of(
            "DATE",
            "DAY",
            "DAYNAME",
            "DAYOFMONTH",
            "DAYOFWEEK",
            "DAYOFYEAR",
            "LAST_DAY",
            "MONTH",
            "MONTHNAME",
            "QUARTER",
            "TO_DAYS",
            "WEEK",
            "WEEKDAY",
            "WEEKOFYEAR",
            "YEAR",
            "YEARWEEK");
    private static final Pattern DAILY_FORMAT = Pattern.compile("(?:[^%]|%[abcDdejMmUuVvWwXxYy%])*+");
    private static final Pattern HOURLY_FORMAT = Pattern.compile("(?:[^%]|%[abcDdejMmUuVvWwXxYy%HhIklp])*+");
    private static final double MICROS_PER_HOUR = 3.6e9;
    private static final double SOME_HOURS = 24 * 1000;

    /** The first argument of this call, if it is such a time; else null. */
    static @Nullable TruncatedTime readBy(Expr call) {
        List<Expr> arguments = call.term().arguments();
        if (arguments.isEmpty() || !isPlainTime(arguments.get(0))) {
            return null;
        }
        String format = call.calls(Set.of("DATE_FORMAT")) && arguments.get(1).constant() instanceof Value.Text text
                ? text.value()
                : "%s";
        if (call.calls(OF_DAYS) || DAILY_FORMAT.matcher(format).matches()) {
            return new TruncatedTime(arguments.get(0), false);
        }
        return HOURLY_FORMAT.matcher(format).matches() ? new TruncatedTime(arguments.get(0), true) : null;
    }

    /** It is computed for every row, even where a CASE would have skipped it, so it must not fail. */
    private static boolean isPlainTime(Expr time) {
        List<Expr> arguments = time.term().arguments();
        return time.kind() == Kind.DATETIME
                && !time.isDateAsText()
                && time.quirks().isEmpty()
                && (time.isColumn()
                        || (time.calls(Set.of("CONVERT_TZ"))
                                && isPlainTime(arguments.get(0))
                                && arguments.stream().skip(1).allMatch(zone -> zone.constant() != null)));
    }

    Expr truncated() {
        return hourly
                ? Expr.of(Sql.call("date_trunc", "'hour'", time), new ColumnType.DateTime(0), time.nullable())
                : Expr.of(Sql.cast(time, "DATE"), Types.DATE, time.nullable());
    }

    /** A time of the original's type, from a column that holds {@link #truncated}. */
    Expr restored(Expr column) {
        return Expr.applied(
                "restored", List.of(column), arguments -> time.withSql(Sql.cast(arguments.get(0), "TIMESTAMP")));
    }

    /** An estimate of how many days or hours there are. */
    double values(Progress progress) {
        ColumnRef column = time.columns().iterator().next();
        StoredScan scan = progress.scanOf(column);
        double hours = scan == null
                ? SOME_HOURS
                : scan.range(column, true)
                        .map(range -> (range.highest() - range.lowest()) / MICROS_PER_HOUR)
                        .orElse(SOME_HOURS);
        return 1 + (hourly ? hours : hours / 24);
    }

    /** For {@code UNIX_TIMESTAMP(time) DIV n} and {@code FLOOR(UNIX_TIMESTAMP(time) / n)}, about how many values there are; else 0. */
    static double buckets(Expr value, Progress progress) {
        boolean floored =
                value.calls(Set.of("FLOOR")) && value.term().arguments().get(0).calls(Set.of("/"));
        List<Expr> operands =
                (floored ? value.term().arguments().get(0) : value).term().arguments();
        if (!(floored || value.calls(Set.of("DIV")))
                || !operands.get(0).calls(Set.of("UNIX_TIMESTAMP"))
                || !(operands.get(1).constant() instanceof Value.Int seconds)
                || seconds.value().signum() <= 0) {
            return 0;
        }
        List<Expr> times = operands.get(0).term().arguments();
        return times.size() == 1 && isPlainTime(times.get(0))
                ? 1
                        + new TruncatedTime(times.get(0), true).values(progress)
                                * 3600
                                / seconds.value().doubleValue()
                : 0;
    }
}
