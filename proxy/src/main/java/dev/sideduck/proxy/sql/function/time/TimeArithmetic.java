package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.expr.TemporalText.MAX_TIME;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.text.DateFields;
import dev.sideduck.mysql.text.ServerLocale;
import dev.sideduck.proxy.sql.expr.DateRules;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.TemporalText;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.string.Texts;
import java.util.List;

/** TIMEDIFF, ADDTIME and SUBTIME. A text may be a date with a time or a time alone, which only its row tells. */
final class TimeArithmetic {
    private static final int LONGEST_TEXT = 29;

    /** A date after a time's own microseconds, so that the difference of the two kinds is beyond that of any of one kind. */
    private static final long DATES_START = 1L << 60;

    static final JavaFunction READ = JavaFunction.of("read_moment", BIGINT, List.of(VARCHAR, VARCHAR), in -> {
        DateFields time = in.parsed(1, DateRules.class, DateRules::parse).time(in.text(0));
        return time == null
                ? null
                : time.year() + time.month() + time.day() == 0
                        ? time.time()
                        : DATES_START + TemporalText.of(time, in.text(0)).micros();
    });

    static final JavaFunction WRITE = JavaFunction.of("write_moment", VARCHAR, List.of(BIGINT), in -> {
        boolean dated = in.integer(0) > DATES_START / 2;
        long micros = dated ? in.integer(0) - DATES_START : Math.max(-MAX_TIME, Math.min(MAX_TIME, in.integer(0)));
        if (dated && micros < Moments.FIRST) {
            throw QueryException.notSupported(Moments.TOO_EARLY);
        }
        return micros >= Moments.END
                ? null
                : DateWriter.write(
                        dated ? DateFields.ofEpoch(micros, 0, true) : DateFields.ofTime(micros, 0),
                        (dated ? "%Y-%m-%d %T" : "%T") + (micros % Moments.MILLION == 0 ? "" : ".%f"),
                        ServerLocale.ENGLISH);
    });

    private TimeArithmetic() {}

    /** The microseconds of a time, or those of a date from {@link #DATES_START} on. */
    private static String moment(Call call, int index) {
        Expr value = call.argument(index);
        if (value.kind() == Kind.TIME || value.kind() == Kind.NULL) {
            return Moments.epoch(Moments.time(call, value));
        } else if (value.kind().hasDate()) {
            return Sql.let(
                    value,
                    time -> Sql.unless(
                            Sql.call("isinf", time),
                            call.name() + " of the zero date",
                            Sql.infix(Moments.epoch(time), "+", DATES_START)));
        }
        Expr text = call.string(index);
        // Whether a date without a time counts as a date or as a number depends on the version.
        return Sql.let(
                Moments.text(call, index),
                written -> Sql.unless(
                        Sql.call("regexp_matches", written, "'^\\s*[0-9]+[-/][0-9]+[-/][0-9]+($|T)|^[0-9]{8}$'"),
                        call.name() + " of text that has a date and no time",
                        READ.call(
                                written,
                                DateRules.of(DateRules.Use.FIELDS, text, call.settings())
                                        .sql())));
    }

    static Expr difference(Call call) {
        List<Kind> kinds = List.of(call.argument(0).kind(), call.argument(1).kind());
        if (kinds.contains(Kind.DATE) && kinds.stream().anyMatch(kind -> kind != Kind.DATE && kind != Kind.NULL)) {
            throw call.refusal("of a DATE and another type");
        }
        String micros = Sql.let(
                Sql.infix(moment(call, 0), "-", moment(call, 1)),
                n -> Sql.when("abs(" + n + ") < " + DATES_START / 2, n));
        return Moments.clampedTime(call, micros, Math.max(digits(call, 0), digits(call, 1)));
    }

    private static int digits(Call call, int index) {
        return Moments.time(call, Moments.measurable(call, index)).scale();
    }

    static Expr add(Call call) {
        Expr start = call.argument(0);
        String operator = call.name().equals("ADDTIME") ? "+" : "-";
        if (start.kind() == Kind.DATETIME || start.kind() == Kind.TIME) {
            return plusTime(call, start, operator);
        } else if (call.settings().mariaDb() || start.kind() == Kind.DATE) {
            throw call.refusal("of a " + start.kind() + " value");
        }
        return Texts.ascii(call, WRITE.call(Sql.infix(moment(call, 0), operator, added(call))), LONGEST_TEXT)
                .withNumber(Expr.NULL);
    }

    private static String added(Call call) {
        return call.argument(1).kind() == Kind.TIME
                ? moment(call, 1)
                : Sql.let(
                        moment(call, 1),
                        n -> Sql.unless(
                                n + " > " + DATES_START / 2, call.name() + " with a date as the time to add", n));
    }

    /** Adds or subtracts the second argument. */
    static Expr plusTime(Call call, Expr start, String operator) {
        int digits = Math.max(start.scale(), digits(call, 1));
        return start.kind() == Kind.TIME
                ? sum(
                        call,
                        Sql.let(
                                Sql.infix(Moments.epoch(start), operator, added(call)),
                                sum -> Sql.unless(
                                        "abs(" + sum + ") > " + MAX_TIME, "a sum of times beyond 838:59:59", sum)),
                        digits)
                : Moments.dateTime(
                        Moments.inRange(Sql.infix(start, operator, Sql.call("to_microseconds", added(call)))), digits);
    }

    /** As a string, MySQL 9 writes such a sum with six decimals or with none, whatever its type says. */
    static Expr sum(Call call, String micros, int digits) {
        Expr sum = Temporals.time(micros, digits, true);
        boolean otherText =
                digits > 0 && !call.settings().mariaDb() && call.settings().version() >= 90000;
        return otherText ? sum.with(Quirk.OTHER_TEXT) : sum;
    }
}
