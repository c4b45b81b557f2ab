package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.TemporalText.Parsed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MySQL's implicit conversions to dates and times. Text that holds none gives NULL. */
public final class Temporals {
    static final JavaFunction PARSE_DATETIME =
            JavaFunction.of("parse_datetime", BIGINT, List.of(VARCHAR, BOOLEAN), in -> {
                Parsed parsed = nonZero(
                        in.bool(1) ? TemporalText.requireDateTime(in.text(0)) : TemporalText.dateTime(in.text(0)));
                return parsed == null ? null : parsed.micros();
            });
    static final JavaFunction PARSE_TIME = JavaFunction.of("parse_time", BIGINT, List.of(VARCHAR), in -> {
        Parsed parsed = TemporalText.time(in.text(0));
        return parsed == null ? null : parsed.micros();
    });

    private Temporals() {}

    /** A DATETIME with the fraction digits of the value, which are six for text that is not constant. */
    public static Expr toDateTime(Expr value) {
        if (value.kind() == Kind.DATETIME) {
            return value;
        } else if (value.constant() instanceof Value.Date date) {
            return TemporalText.requireDateTime(date.text()).asDateTime();
        } else if (value.kind() == Kind.DATE || value.kind() == Kind.NULL) {
            return Expr.of(Sql.cast(value, "TIMESTAMP"), new ColumnType.DateTime(0), value.nullable());
        }
        String constant = constantText(value);
        if (constant == null) {
            return parsed(value, false);
        }
        Parsed parsed = nonZero(TemporalText.dateTime(constant));
        return parsed == null
                ? Expr.of("CAST(NULL AS TIMESTAMP)", new ColumnType.DateTime(6), true)
                : parsed.asDateTime();
    }

    public static Expr toDate(Expr value) {
        if (value.kind() == Kind.DATE) {
            return value;
        }
        Expr dateTime = toDateTime(value);
        return dateTime.constant() instanceof Value.DateTime constant
                ? TemporalText.requireDateTime(constant.text()).asDate()
                : Expr.of(Sql.cast(dateTime, "DATE"), Types.DATE, dateTime.nullable());
    }

    public static Expr toTime(Expr value) {
        if (value.kind() == Kind.TIME) {
            return value;
        } else if (value.kind().hasDate() || value.kind() == Kind.NULL) {
            String micros = Sql.let(
                    toDateTime(value),
                    time -> Sql.when(
                            Sql.call("isinf", time),
                            0,
                            Sql.call("epoch_us", time) + " - " + Sql.call("epoch_us", Sql.cast(time, "DATE"))));
            return time(micros, value.scale(), value.nullable());
        } else if (value.constant() instanceof Value.Text text) {
            Parsed parsed = TemporalText.time(text.value());
            return parsed == null ? time("NULL", 6, true) : parsed.asTime();
        } else if (value.constant() instanceof Value.Int number
                && number.value().abs().bitLength() < 23) {
            return TemporalText.requireTime(number.value().toString()).asTime();
        } else if (value.kind() != Kind.TEXT) {
            throw QueryException.notSupported("this " + value.kind() + " value as a time");
        }
        return time(PARSE_TIME.call(value), 6, true);
    }

    /** A TIME of so many microseconds, which must be within its range. */
    public static Expr time(String micros, int fractionDigits, boolean nullable) {
        return Expr.of(
                Sql.call("to_microseconds", Sql.cast(micros, "BIGINT")), new ColumnType.Time(fractionDigits), nullable);
    }

    /** The other side of a comparison with a date. MySQL's answer for text that is no date varies, so it is refused. */
    static Expr comparable(Expr value) {
        if (value.kind().hasDate() || value.kind() == Kind.NULL) {
            return value;
        }
        String constant = constantText(value);
        return constant == null
                ? parsed(value, true)
                : TemporalText.requireDateTime(constant).asDateTime();
    }

    private static Expr parsed(Expr value, boolean strict) {
        String text = switch (value.kind()) {
            case TEXT -> value.sql();
            case INT ->
                Sql.let(
                        value,
                        number -> Sql.unless(
                                Sql.call("length", Sql.cast(number, "VARCHAR")) + " NOT IN (8, 14)",
                                "a number that has neither 8 nor 14 digits as a date",
                                Sql.cast(number, "VARCHAR")));
            default -> throw QueryException.notSupported("this " + value.kind() + " value as a date");
        };
        ColumnType type = new ColumnType.DateTime(value.kind() == Kind.INT ? 0 : 6);
        return Expr.of(
                Sql.call("make_timestamp", PARSE_DATETIME.call(text, strict)), type, !strict || value.nullable());
    }

    private static @Nullable String constantText(Expr value) {
        if (value.constant() instanceof Value.Int number) {
            String digits = number.value().toString();
            return digits.matches("0|\\d{6}|\\d{8}|\\d{14}") ? digits.replaceFirst("^0$", "00000000") : null;
        }
        return value.constant() instanceof Value.Text text ? text.value() : null;
    }

    /** Whether the zero date is read as itself or as NULL depends on the function and on {@code sql_mode}. */
    private static @Nullable Parsed nonZero(@Nullable Parsed parsed) {
        if (parsed != null && parsed.micros() == TemporalText.ZERO) {
            throw QueryException.notSupported("converting text or a number to the zero date");
        }
        return parsed;
    }
}
