package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.TemporalText.MICROS_PER_DAY;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.DateRules;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.TemporalText.Parsed;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.expr.ZoneOffsets;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** The current time, Unix time and time zones. */
public final class ClockFunctions {

    private static final long END_OF_32_BITS = (Integer.MAX_VALUE + 1L) * Moments.MILLION;
    private static final long END_OF_3000 = 32_536_771_200L * Moments.MILLION;

    public static final Family FAMILY = new Family(
            "Clock and time zones",
            List.of(
                    SqlFunction.of(
                            "NOW, CURRENT_TIMESTAMP, LOCALTIME, LOCALTIMESTAMP, UTC_TIMESTAMP",
                            0,
                            1,
                            call -> typed(call, now(call).asDateTime())),
                    SqlFunction.of(
                            "CURDATE, CURRENT_DATE, UTC_DATE",
                            0,
                            0,
                            call -> now(call).asDate()),
                    SqlFunction.of("CURTIME, CURRENT_TIME, UTC_TIME", 0, 1, call -> timeOfDay(now(call))),
                    SqlFunction.of(
                                    "SYSDATE",
                                    0,
                                    1,
                                    call -> typed(call, now(call).asDateTime()))
                            .limitedBy("It gives the time at which the statement began."),
                    SqlFunction.of("UNIX_TIMESTAMP", 0, 1, ClockFunctions::toUnixTime),
                    SqlFunction.of("FROM_UNIXTIME", 1, 2, ClockFunctions::fromUnixTime),
                    SqlFunction.of("CONVERT_TZ", 3, 3, ZoneConversion::apply)
                            .limitedBy(
                                    "A named zone has the rules in the source's time zone tables, and gives NULL if they lack it. The source must be reachable when a name is first used.")),
            List.of(ZoneConversion.CONVERT));

    private ClockFunctions() {}

    public static int digits(Call call, String written) {
        if (!written.matches("[0-6]?")) {
            throw call.refusal("with a precision other than 0 to 6");
        }
        return written.isEmpty() ? 0 : Integer.parseInt(written);
    }

    private static Parsed now(Call call) {
        if (call.settings().mariaDb() && call.name().equals("LOCALTIME")) {
            throw call.refusal("on MariaDB, whose versions give it different types");
        }
        int digits = digits(
                call,
                call.size() == 0
                        ? ""
                        : call.argument(0).constant() instanceof Value.Int given
                                ? given.value().toString()
                                : "?");
        ZoneId zone = call.name().startsWith("UTC_")
                ? ZoneOffset.UTC
                : call.settings().timeZone();
        long micros = Moments.micros(
                LocalDateTime.ofInstant(call.volatiles().session().now(), zone));
        return new Parsed(micros - micros % Moments.unit(digits), digits, true);
    }

    /** Since MariaDB 11.7, NOW and FROM_UNIXTIME give a TIMESTAMP. */
    private static Expr typed(Call call, Expr time) {
        boolean timestamp = call.settings().mariaDb() && call.settings().version() >= 110700;
        return timestamp && !call.name().matches("UTC_.*|LOCAL.*")
                ? time.withType(new ColumnType.Timestamp(time.scale()))
                : time;
    }

    private static Expr timeOfDay(Parsed now) {
        return new Parsed(now.micros() % MICROS_PER_DAY, now.fractionDigits(), true).asTime();
    }

    static long endOfUnixTime(Settings settings) {
        return settings.mariaDb() || settings.version() < 80028 ? END_OF_32_BITS : END_OF_3000;
    }

    /** MariaDB's range depends on its version and its build. */
    static String outOfRange(Call call, String inMySql) {
        return call.settings().mariaDb()
                ? RuntimeErrors.refuse(call.name() + " outside the years 1970 to 2037")
                : inMySql;
    }

    private static Expr toUnixTime(Call call) {
        if (call.size() == 0) {
            return Literals.integer(call.volatiles().session().now().getEpochSecond())
                    .withType(Types.bigint(21));
        }
        Expr value = Moments.measurable(call, 0);
        Expr local = Temporals.toDateTime(Temporals.read(value, DateRules.Use.CALCULATED, call.settings()));
        ZoneId zone = call.settings().timeZone();
        String micros;
        if (value.type() instanceof ColumnType.Timestamp && value.stored() != null) {
            micros = Sql.let(
                    value.carrier(),
                    instant -> Sql.when(Sql.call("isinf", instant), outOfRange(call, "0"), Moments.epoch(instant)));
        } else {
            String instant = ZoneOffsets.toInstant(Moments.epoch(local), zone);
            String isNull = Temporals.needsFields(value) ? value.carrier() : local.sql();
            micros = Sql.let(
                    instant,
                    isNull,
                    (n, given) -> Sql.when(
                            n + " BETWEEN " + Moments.MILLION + " AND " + (endOfUnixTime(call.settings()) - 1),
                            n,
                            given + " IS NOT NULL",
                            outOfRange(call, "0")));
        }
        int digits = local.scale();
        String whole = Sql.infix(micros, "//", Moments.unit(digits));
        return digits == 0
                ? Moments.integer(whole, 21)
                : Expr.of(
                        Sql.infix(
                                Sql.cast(whole, "DECIMAL(18,0)"),
                                "*",
                                BigDecimal.ONE.movePointLeft(digits).toPlainString()),
                        Types.decimal(12 + digits, digits),
                        true);
    }

    private static Expr fromUnixTime(Call call) {
        ZoneId zone = call.settings().timeZone();
        long end = endOfUnixTime(call.settings());
        Expr time;
        if (call.argument(0).constant() instanceof Value.Int seconds
                && seconds.value().signum() > 0
                && seconds.value().bitLength() < Integer.SIZE) {
            time = new Parsed(ZoneOffsets.of(zone).toLocal(seconds.value().longValue() * Moments.MILLION), 0, true)
                    .asDateTime()
                    .withNullable(true);
        } else {
            String micros = Sql.let(
                    Moments.secondsToMicros(call, 0),
                    n -> Sql.when(
                            n + " >= " + end + (call.settings().mariaDb() ? " OR " + n + " = 0" : ""),
                            outOfRange(call, "NULL"),
                            n + " >= 0",
                            n));
            String local = ZoneOffsets.toLocal(micros, zone);
            time = Moments.ofSeconds(
                    call,
                    0,
                    Moments.dateTime(Sql.call("make_timestamp", local), Moments.digitsOfSeconds(call.argument(0))));
        }
        return call.size() == 1 ? typed(call, time) : call.apply("DATE_FORMAT", time, call.argument(1));
    }
}
