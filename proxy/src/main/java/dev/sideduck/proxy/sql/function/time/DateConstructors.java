package dev.sideduck.proxy.sql.function.time;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.expr.DateRules;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.TemporalText.Parsed;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import dev.sideduck.proxy.sql.function.string.Texts;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;

/** Functions and casts that make a date or a time. */
public final class DateConstructors {
    public static final Family FAMILY = new Family(
            "Making dates and times",
            List.of(
                    SqlFunction.of("DATE", 1, 1, DateConstructors::toDate),
                    SqlFunction.of(
                            "TIME",
                            1,
                            1,
                            call -> Moments.time(call, Moments.measurable(call, 0))
                                    .withNullable(true)),
                    SqlFunction.of("TIMESTAMP", 1, 2, DateConstructors::timestamp),
                    SqlFunction.of("MAKEDATE", 2, 2, DateConstructors::makeDate),
                    SqlFunction.of("MAKETIME", 3, 3, DateConstructors::makeTime),
                    SqlFunction.of("FROM_DAYS", 1, 1, DateConstructors::fromDays)
                            .limitedBy("Within the years 1 to 9999."),
                    SqlFunction.of(
                            "SEC_TO_TIME",
                            1,
                            1,
                            call -> Moments.ofSeconds(
                                    call,
                                    0,
                                    Moments.clampedTime(
                                            call,
                                            Moments.secondsToMicros(call, 0),
                                            Moments.digitsOfSeconds(call.argument(0)))))),
            List.of());

    private DateConstructors() {}

    private static Expr cast(Call call) {
        Expr value = call.argument(0);
        boolean nullIfPartial =
                value.isDateAsText() && call.settings().sqlMode().has("NO_ZERO_IN_DATE");
        return Temporals.read(value, nullIfPartial ? DateRules.Use.CALCULATED : DateRules.Use.CAST, call.settings());
    }

    /** CAST to YEAR. Two digits stand for 1970 to 2069, and what is out of range gives NULL. */
    public static Expr toYear(Call call) {
        Expr value = call.argument(0);
        if (call.settings().isOlderOrMariaDb()
                || value.kind() == Kind.TIME
                || value.kind() == Kind.JSON
                || value.kind() == Kind.BYTES
                || value.type() instanceof ColumnType.Labelled) {
            throw call.refusal("of this value to YEAR");
        }
        String number = value.kind().hasDate()
                ? call.apply("YEAR", value).sql()
                : value.kind() == Kind.TEXT
                        ? Sql.let(
                                value,
                                text -> Sql.when(
                                        Sql.call("regexp_matches", text, "'^[0-9]{5}'") + " AND "
                                                + Sql.call("ltrim", text, "'0'") + " = " + text,
                                        "NULL",
                                        Sql.call("regexp_matches", text, "'^[ \\t]*[+]?[0-9]'"),
                                        Sql.let(Numbers.bigintOf(text), n -> Sql.when(n + " = 0", 2000, n))))
                        : value.kind() == Kind.INT || value.kind() == Kind.BOOL
                                ? call.integer(0).sql()
                                : Sql.call("round", value.kind() == Kind.NULL ? call.real(0) : value.precise());
        String sql = Sql.let(
                number,
                n -> Sql.when(
                        n + " = 0 OR " + n + " BETWEEN 1901 AND 2155",
                        n,
                        n + " BETWEEN 1 AND 69",
                        n + " + 2000",
                        n + " BETWEEN 70 AND 99",
                        n + " + 1900"));
        return Expr.of(StoredForms.computedYear(Sql.cast(sql, "SMALLINT")), new ColumnType.Year(), true);
    }

    /** CAST of a TIMESTAMP AT TIME ZONE, which can only be UTC. */
    public static Expr toUtc(Call call, int digits) {
        Expr value = call.argument(0);
        if (call.settings().isOlderOrMariaDb()
                || !(value.type() instanceof ColumnType.Timestamp)
                || value.stored() == null
                || !Set.of("+00:00", "UTC").contains(Moments.constantText(call, 1, "a zone"))) {
            throw call.refusal("of this value AT TIME ZONE");
        }
        return toDateTime(
                call.withArguments(
                        List.of(Moments.dateTime(StoredForms.local(value.carrier(), ZoneOffset.UTC), value.scale()))),
                digits);
    }

    public static Expr toDate(Call call) {
        return checkedForZero(call, Temporals.toDate(cast(call)));
    }

    public static Expr toDateTime(Call written, int digits) {
        Call call = Moments.withDate(written);
        Expr value = checkedForZero(call, Temporals.toDateTime(cast(call)));
        Parsed constant = Moments.constant(value);
        if (constant != null && constant.micros() % Moments.unit(digits) == 0) {
            return new Parsed(constant.micros(), digits, true).asDateTime().withNullable(true);
        } else if (value.scale() <= digits) {
            return Moments.dateTime(value.sql(), digits);
        }
        return Moments.dateTime(
                Sql.let(value, time -> {
                    String micros = Sql.infix(
                            rounded(call, Sql.infix(Moments.epoch(time), "-", Moments.FIRST), digits),
                            "+",
                            Moments.FIRST);
                    return Sql.when(
                            Sql.call("isinf", time),
                            time,
                            Sql.unless(
                                    micros + " >= " + Moments.END,
                                    "rounding to the year 10000",
                                    Sql.call("make_timestamp", micros)));
                }),
                digits);
    }

    public static Expr toTime(Call call, int digits) {
        Expr value = Moments.time(call, call.argument(0));
        return Temporals.time(
                value.scale() <= digits
                        ? Moments.epoch(value)
                        : Sql.let(
                                Moments.epoch(value),
                                micros -> Sql.infix(
                                        Sql.call("sign", micros), "*", rounded(call, Sql.call("abs", micros), digits))),
                digits,
                true);
    }

    /** MariaDB cuts where MySQL rounds. */
    private static String rounded(Call call, String positiveMicros, int digits) {
        long unit = Moments.unit(digits);
        boolean cuts = call.settings().mariaDb() && !call.settings().sqlMode().has("TIME_ROUND_FRACTIONAL");
        return "((" + positiveMicros + " + " + (cuts ? 0 : unit / 2) + ") // " + unit + " * " + unit + ")";
    }

    /** Under NO_ZERO_DATE, a cast makes NULL of the zero date. */
    private static Expr checkedForZero(Call call, Expr date) {
        if (!call.argument(0).kind().hasDate()
                || Moments.constant(date) != null
                || !call.settings().sqlMode().has("NO_ZERO_DATE")) {
            return (date.constant() != null ? date : date.withSql(date.sql())).withNullable(true);
        }
        String ofZero = call.settings().isOlderOrMariaDb() ? RuntimeErrors.refuse("a cast of the zero date") : "NULL";
        return date.withSql(Sql.let(date, day -> Sql.when(Sql.call("isinf", day), ofZero, day)))
                .withNullable(true);
    }

    private static Expr timestamp(Call call) {
        Expr start = Temporals.toDateTime(cast(call.withArguments(List.of(Moments.measurable(call, 0)))));
        return call.size() == 1 ? toDateTime(call, start.scale()) : TimeArithmetic.plusTime(call, start, "+");
    }

    private static Expr makeDate(Call call) {
        String sql = Sql.let(
                Texts.count(call, 0),
                Texts.count(call, 1),
                (year, day) -> Sql.when(
                        year + " BETWEEN 0 AND 9999 AND " + day + " BETWEEN 1 AND 3660000",
                        "(make_date(%1$s + CASE WHEN %1$s < 70 THEN 2000 WHEN %1$s < 100 THEN 1900 ELSE 0 END, 1, 1) + to_days(CAST(%2$s - 1 AS INTEGER)))"
                                .formatted(year, day)));
        return Expr.of(Sql.cast(Moments.inRange(sql), "DATE"), Types.DATE, true);
    }

    private static Expr makeTime(Call call) {
        String micros = Sql.letAll(
                List.of(
                        Sql.cast(Texts.count(call, 0), "BIGINT"),
                        Sql.cast(Texts.count(call, 1), "BIGINT"),
                        Moments.secondsToMicros(call, 2)),
                v -> """
                CASE WHEN %2$s BETWEEN 0 AND 59 AND %3$s BETWEEN 0 AND 59999999 \
                THEN ((abs(%1$s) * 60 + %2$s) * 60000000 + %3$s) * CASE WHEN %1$s < 0 THEN -1 ELSE 1 END END""".formatted(v.get(0), v.get(1), v.get(2)));
        return Moments.clampedTime(call, micros, Moments.digitsOfSeconds(call.argument(2)));
    }

    private static Expr fromDays(Call call) {
        String sql = Sql.let(
                Texts.count(call, 0),
                days -> Sql.unless(
                        days + " NOT BETWEEN 366 AND 3652424",
                        "FROM_DAYS outside the years 1 to 9999",
                        "(DATE '0001-01-01' + CAST(" + days + " - 366 AS INTEGER))"));
        return Expr.of(sql, Types.DATE, true);
    }
}
