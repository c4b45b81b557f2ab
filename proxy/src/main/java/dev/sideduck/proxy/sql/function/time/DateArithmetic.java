package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.expr.TemporalText.MAX_TIME;
import static dev.sideduck.proxy.sql.expr.TemporalText.MICROS_PER_DAY;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.DateFields;
import dev.sideduck.mysql.text.ServerLocale;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.DateRules;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.TemporalText;
import dev.sideduck.proxy.sql.expr.TemporalText.Parsed;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import dev.sideduck.proxy.sql.function.string.Texts;
import dev.sideduck.replicator.DuckSql;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Functions that add to dates and times, or subtract them. */
public final class DateArithmetic {
    private static final JavaFunction SHIFT_TEXT = JavaFunction.of(
            "shift_text",
            VARCHAR,
            List.of(VARCHAR, BIGINT, BOOLEAN, BOOLEAN, VARCHAR),
            in -> shiftText(
                    in.parsed(4, DateRules.class, DateRules::parse),
                    in.text(0),
                    in.integer(1),
                    in.bool(2),
                    in.bool(3)));

    /** More than the microseconds of any month. */
    private static final long MONTH_ROOM = 32 * MICROS_PER_DAY;

    private static final int LONGEST_TEXT = 29;
    private static final int MOST_MONTHS = 12 * 10_000;

    public static final Family FAMILY = new Family(
            "Date arithmetic",
            List.of(
                    SqlFunction.of(
                                    "DATE_ADD, DATE_SUB",
                                    2,
                                    2,
                                    call -> shift(
                                            call,
                                            0,
                                            Interval.of(call, 1, call.name().equals("DATE_ADD") ? 1 : -1)))
                            .limitedBy(
                                    "Also written `ADDDATE`, `SUBDATE` and `date + INTERVAL n unit`. Not days or months added to a TIME, nor results in or just before the year 0."),
                    SqlFunction.of("TIMESTAMPADD", 2, 2, call -> shift(call, 1, Interval.of(call, 0, 1))),
                    SqlFunction.of(
                            "DATEDIFF", 2, 2, call -> Moments.integer(Sql.infix(days(call, 0), "-", days(call, 1)), 9)),
                    SqlFunction.of("TIMESTAMPDIFF", 2, 2, DateArithmetic::difference),
                    SqlFunction.of("TIMEDIFF", 2, 2, TimeArithmetic::difference),
                    SqlFunction.of("ADDTIME, SUBTIME", 2, 2, TimeArithmetic::add)
                            .limitedBy("Not of a date without a time."),
                    SqlFunction.of("LAST_DAY", 1, 1, DateArithmetic::lastDay),
                    SqlFunction.of("PERIOD_ADD", 2, 2, DateArithmetic::addToPeriod),
                    SqlFunction.of(
                            "PERIOD_DIFF",
                            2,
                            2,
                            call -> Moments.integer(Sql.infix(periodMonths(call, 0), "-", periodMonths(call, 1)), 21))),
            List.of(TimeArithmetic.READ, TimeArithmetic.WRITE, SHIFT_TEXT, Interval.PARSE));

    private DateArithmetic() {}

    private static Expr shift(Call call, int index, Interval interval) {
        Expr start = call.argument(index);
        int digits = Math.max(start.scale(), interval.digits());
        if (start.kind() == Kind.TIME) {
            if (interval.wholeDays() || call.words().get(0).startsWith("DAY")) {
                throw call.refusal("of a TIME and days or months");
            }
            String sum = Sql.infix(Moments.epoch(start), "+", interval.amount());
            return TimeArithmetic.sum(call, Sql.let(sum, n -> Sql.when("abs(" + n + ") <= " + MAX_TIME, n)), digits);
        } else if (!start.kind().hasDate()) {
            return shiftText(call, index, interval);
        }
        boolean staysDate = start.kind() == Kind.DATE && interval.wholeDays();
        Parsed constant = Moments.constant(start);
        Long amount = interval.constant();
        Long shifted =
                constant == null || amount == null ? null : shifted(constant.micros(), amount, interval.months());
        if (shifted != null) {
            Parsed result = new Parsed(shifted, digits, true);
            return (staysDate ? result.asDate() : result.asDateTime()).withNullable(true);
        }
        String sql = Moments.inRange(Sql.infix(Moments.date(call, index), "+", interval.sql()));
        return staysDate ? Expr.of(Sql.cast(sql, "DATE"), Types.DATE, true) : Moments.dateTime(sql, digits);
    }

    /** Text stays text, though arithmetic would take it for a date. */
    private static Expr shiftText(Call call, int index, Interval interval) {
        Expr start = call.argument(index);
        if (start.kind() != Kind.TEXT
                && start.kind() != Kind.NULL
                && !(start.kind() == Kind.INT && start.type() instanceof ColumnType.Int type && !type.zerofill())) {
            throw call.refusal("of this " + start.kind() + " value");
        }
        if (call.settings().mariaDb()
                && (interval.digits() > 0
                        || !(start.constant() instanceof Value.Text text)
                        || text.value().contains("."))) {
            throw call.refusal("of text that may have a fraction");
        }
        DateRules rules = DateRules.of(DateRules.Use.CALCULATED, start, call.settings());
        Long amount = interval.constant();
        String constant = amount != null && call.string(index).constant() instanceof Value.Text text
                ? shiftText(rules, text.value(), amount, interval.months(), interval.wholeDays())
                : null;
        String sql = constant != null
                ? DuckSql.string(constant)
                : SHIFT_TEXT.call(
                        call.string(index), interval.amount(), interval.months(), interval.wholeDays(), rules.sql());
        return Texts.ascii(call, sql, LONGEST_TEXT)
                .withConstant(constant == null ? null : Value.of(constant))
                .withNumber(Expr.NULL);
    }

    private static @Nullable String shiftText(
            DateRules rules, String text, long amount, boolean months, boolean wholeDays) {
        DateFields date = rules.date(text);
        Parsed start = date == null ? null : TemporalText.of(date, text);
        Long shifted =
                start == null || start.micros() == TemporalText.ZERO ? null : shifted(start.micros(), amount, months);
        if (start == null || shifted == null) {
            return null;
        }
        String format = wholeDays && !start.hasTime()
                ? "%Y-%m-%d"
                : shifted % Moments.MILLION == 0 ? "%Y-%m-%d %T" : "%Y-%m-%d %T.%f";
        return DateWriter.write(DateFields.ofEpoch(shifted, 0, true), format, ServerLocale.ENGLISH);
    }

    private static @Nullable Long shifted(long micros, long amount, boolean months) {
        long most = months ? MOST_MONTHS : Moments.END - Moments.FIRST;
        long bounded = Math.max(-most, Math.min(most, amount));
        long result = months ? Moments.micros(Moments.local(micros).plusMonths(bounded)) : micros + bounded;
        if (result < Moments.FIRST - 731 * MICROS_PER_DAY) {
            return null;
        } else if (result < Moments.FIRST) {
            throw QueryException.notSupported(Moments.TOO_EARLY);
        }
        return result < Moments.END ? result : null;
    }

    /** It needs a month, but no day. */
    private static Expr lastDay(Call call) {
        Expr value = call.argument(0);
        String date = !Temporals.needsFields(value)
                ? Moments.date(call, 0).sql()
                : Sql.let(
                        Sql.infix(Temporals.fields(value, DateRules.Use.FIELDS, call.settings()), "//", MONTH_ROOM),
                        months -> Sql.when(
                                months + " % 13 > 0",
                                Sql.unless(
                                        months + " < 13",
                                        Moments.TOO_EARLY,
                                        Sql.call("make_date", months + " // 13", months + " % 13", 1))));
        return Expr.of(Sql.call("last_day", date), Types.DATE, true);
    }

    private static String days(Call call, int index) {
        return Sql.infix(Moments.epoch(Temporals.toDate(Moments.date(call, index))), "//", MICROS_PER_DAY);
    }

    private static Expr difference(Call call) {
        String unit = call.words().get(0);
        boolean months = Interval.countsMonths(unit);
        IntFunction<String> measure = i -> !months
                ? Moments.epoch(Moments.date(call, i))
                : Sql.let(
                        Moments.date(call, i),
                        time ->
                                "((year(%1$s) * 12 + month(%1$s)) * %2$s + epoch_us(%1$s) - epoch_us(date_trunc('month', %1$s)))"
                                        .formatted(time, MONTH_ROOM));
        return Moments.integer(
                Sql.infix(
                        Sql.infix(measure.apply(1), "-", measure.apply(0)),
                        "//",
                        Interval.size(unit) * (months ? MONTH_ROOM : 1)),
                21);
    }

    private static String periodMonths(Call call, int index) {
        return Sql.let(
                Sql.cast(call.integer(index), "BIGINT"),
                period -> Sql.unless(
                        period + " NOT BETWEEN 1 AND 999999 OR " + period + " % 100 NOT BETWEEN 1 AND 12",
                        "a period that is not written YYMM or YYYYMM",
                        "((%1$s // 100 + CASE WHEN %1$s < 7000 THEN 2000 WHEN %1$s < 10000 THEN 1900 ELSE 0 END) * 12 + %1$s %% 100 - 1)"
                                .formatted(period)));
    }

    private static Expr addToPeriod(Call call) {
        return Moments.integer(
                Sql.let(
                        Sql.infix(periodMonths(call, 0), "+", Sql.cast(call.integer(1), "BIGINT")),
                        months -> Sql.unless(
                                months + " NOT BETWEEN 1200 AND " + MOST_MONTHS,
                                "a period outside the years 100 to 9999",
                                "(" + months + " // 12 * 100 + " + months + " % 12 + 1)")),
                21);
    }
}
