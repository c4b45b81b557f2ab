package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.TemporalText.MAX_TIME;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.ServerLocale;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.DateRules;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.TemporalText;
import dev.sideduck.proxy.sql.expr.TemporalText.Parsed;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the functions of dates and times share: their arguments as microseconds, and their results' ranges. */
final class Moments {
    static final long MILLION = 1_000_000;
    static final int MOST_DIGITS = 6;
    static final long FIRST = micros(LocalDate.of(1, 1, 1).atStartOfDay());
    static final long END = micros(LocalDate.of(10_000, 1, 1).atStartOfDay());

    /** Versions differ on the year 0, which is no leap year to MySQL. */
    static final String TOO_EARLY = "a date before the year 1";

    private static final Set<String> CLOCKS =
            Set.of("NOW", "CURRENT_TIMESTAMP", "UTC_TIMESTAMP", "CURDATE", "CURRENT_DATE", "UTC_DATE");

    private Moments() {}

    static long micros(LocalDateTime time) {
        return time.toEpochSecond(ZoneOffset.UTC) * MILLION + time.getLong(ChronoField.MICRO_OF_SECOND);
    }

    static LocalDateTime local(long micros) {
        return new Parsed(micros, 0, true).local();
    }

    /** The microseconds in the last digit of a time with so many digits after the point. */
    static long unit(int digits) {
        return (long) Math.pow(10, MOST_DIGITS - digits);
    }

    /** A DATE as it is, and all else as a DATETIME, for a function that counts days. */
    static Expr date(Call call, int index) {
        return Temporals.read(call.argument(index), DateRules.Use.CALCULATED, call.settings());
    }

    /** For a function that takes a TIME for one of the current day. */
    static Call withDate(Call call) {
        if (call.argument(0).kind() != Kind.TIME || call.settings().mariaDb()) {
            return call;
        }
        List<Expr> arguments = new ArrayList<>(call.arguments());
        arguments.set(0, Temporals.onDay(call.argument(0), call.apply("CURDATE")));
        return call.withArguments(arguments);
    }

    static Expr time(Call call, Expr value) {
        return Temporals.toTime(value, call.settings());
    }

    /** For a function whose result has as many digits as its argument: MySQL counts those of a constant text. */
    static Expr measurable(Call call, int index) {
        Expr value = call.argument(index);
        boolean mayHoldTheClock = value.nullable() && !call.volatiles().reusable();
        if (value.kind() == Kind.TEXT
                && !call.settings().mariaDb()
                && call.settings().version() >= 80400
                && value.contains(part -> part.calls(CLOCKS))) {
            // MySQL settles the type before it reads the clock.
            return value.withConstant(null);
        }
        if (value.kind() == Kind.TEXT && (value.constant() == null ? !value.readsRows() : mayHoldTheClock)) {
            throw call.refusal("of this computed text");
        }
        return value;
    }

    /** The value of a constant DATE or DATETIME other than zero. */
    static @Nullable Parsed constant(Expr date) {
        String text = date.constant() instanceof Value.Date day
                ? day.text()
                : date.constant() instanceof Value.DateTime time ? time.text() : null;
        Parsed parsed = text == null ? null : TemporalText.requireDateTime(text);
        return parsed == null || parsed.micros() == TemporalText.ZERO ? null : parsed;
    }

    /** Since 1970, or of a TIME. The zero date gives NULL. */
    static String epoch(Object time) {
        return Sql.call("epoch_us", time);
    }

    static Expr integer(String sql, int width) {
        return Expr.of(sql, Types.bigint(width), true);
    }

    /** A TIMESTAMP, which is NULL after the year 9999, well before the year 0, and for the zero date. */
    static String inRange(String timestamp) {
        return Sql.let(
                timestamp,
                time -> Sql.when(
                        time + " >= TIMESTAMP '10000-01-01' OR " + time + " < TIMESTAMP '0001-01-01' - INTERVAL 2 YEAR",
                        "NULL",
                        time + " < TIMESTAMP '0001-01-01'",
                        RuntimeErrors.refuse(TOO_EARLY),
                        time));
    }

    static Expr dateTime(String timestamp, int digits) {
        return Expr.of(timestamp, new ColumnType.DateTime(digits), true);
    }

    /** A TIME, which stops at the ends of its range. MariaDB's includes a last fraction of a second. */
    static Expr clampedTime(Call call, String micros, int digits) {
        long most = MAX_TIME + (call.settings().mariaDb() ? MILLION - unit(digits) : 0);
        return Temporals.time(
                Sql.let(micros, n -> Sql.when(n + " > " + most, most, n + " < " + -most, -most, n)), digits, true);
    }

    /** The digits that a time made of this many seconds has. */
    static int digitsOfSeconds(Expr seconds) {
        return seconds.scale() < 0 ? MOST_DIGITS : Math.min(MOST_DIGITS, seconds.scale());
    }

    /** Seconds as microseconds. MySQL rounds the digits beyond those, and MariaDB cuts all that its type does not show. */
    static String secondsToMicros(Call call, int index) {
        Expr seconds = call.number(index).precise();
        if (seconds.kind() == Kind.INT) {
            return Sql.infix(Sql.cast(seconds, "BIGINT"), "*", MILLION);
        }
        List<Expr> operands = call.argument(index).term().arguments();
        if (call.argument(index).calls(Set.of("/"))
                && call.argument(index).isScalar()
                && call.argument(index).scale() >= 3
                && operands.get(0).kind() == Kind.INT
                && operands.get(1).constant() instanceof Value.Int divisor
                && divisor.value().equals(BigInteger.valueOf(1000))) {
            // Milliseconds, as many applications keep them.
            return Sql.infix(Sql.cast(operands.get(0), "BIGINT"), "*", 1000);
        }
        if (seconds.kind() == Kind.DECIMAL && seconds.scale() <= digitsOfSeconds(call.argument(index))) {
            return Decimals.shifted(seconds.sql(), seconds.scale(), MOST_DIGITS);
        }
        String exact = seconds.kind() == Kind.DOUBLE
                ? Sql.cast(Sql.cast(seconds, "VARCHAR"), Decimals.widest(18))
                : Sql.cast(seconds, Decimals.widest(seconds.scale()));
        int digits = call.settings().mariaDb() ? digitsOfSeconds(call.argument(index)) : MOST_DIGITS;
        return Sql.cast(
                Sql.infix(Sql.call(call.settings().mariaDb() ? "trunc" : "round", exact, digits), "*", MILLION),
                "BIGINT");
    }

    /** Marks a time that was made of the seconds in this argument. */
    static Expr ofSeconds(Call call, int index, Expr time) {
        return !call.settings().mariaDb()
                        && call.number(index).precise().scale() > time.scale()
                        && time.scale() < MOST_DIGITS
                ? time.with(Quirk.HIDDEN_MICROS)
                : time;
    }

    static String text(Call call, int index) {
        Expr string = call.string(index);
        if (string.kind() == Kind.BYTES) {
            throw call.refusal("of a binary string");
        }
        return string.sql();
    }

    static String constantText(Call call, int index, String what) {
        if (call.string(index).constant() instanceof Value.Text text) {
            return text.value();
        }
        throw call.refusal("with " + what + " that is not a constant");
    }

    static ServerLocale locale(Call call) {
        ServerLocale locale = ServerLocale.named(call.settings().timeNames());
        if (locale == null
                || (call.settings().mariaDb() && !locale.sameInMariaDb())
                || !(locale.equals(ServerLocale.ENGLISH)
                        || call.settings().collation().charset().startsWith("utf8"))) {
            throw call.refusal("with lc_time_names " + call.settings().timeNames());
        }
        return locale;
    }
}
