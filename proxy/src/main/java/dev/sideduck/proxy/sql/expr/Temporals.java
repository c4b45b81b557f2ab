package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.DateFields;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.TemporalText.Parsed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MySQL's implicit conversions to dates and times. Text that holds none gives NULL. */
public final class Temporals {
    static final JavaFunction PARSE_DATETIME =
            JavaFunction.of("parse_datetime", BIGINT, List.of(VARCHAR, VARCHAR), in -> {
                String text = in.text(0);
                DateFields date = rules(in).date(text);
                return date == null ? null : TemporalText.of(date, text).micros();
            });
    static final JavaFunction PARSE_FIELDS = JavaFunction.of("parse_fields", BIGINT, List.of(VARCHAR, VARCHAR), in -> {
        DateFields date = rules(in).date(in.text(0));
        return date == null ? null : date.packed();
    });
    static final JavaFunction PARSE_TIME = JavaFunction.of("parse_time", BIGINT, List.of(VARCHAR, VARCHAR), in -> {
        DateFields time = rules(in).time(in.text(0));
        return time == null ? null : time.time();
    });

    private Temporals() {}

    private static DateRules rules(Arguments in) {
        return in.parsed(1, DateRules.class, DateRules::parse);
    }

    /** A DATE, a DATETIME or NULL as a DATETIME. */
    public static Expr toDateTime(Expr value) {
        if (value.kind() == Kind.DATETIME) {
            return value;
        } else if (value.constant() instanceof Value.Date date) {
            return TemporalText.requireDateTime(date.text()).asDateTime();
        } else if (value.kind() != Kind.DATE && value.kind() != Kind.NULL) {
            throw QueryException.notSupported("this " + value.kind() + " value as a date");
        }
        return Expr.of(Sql.cast(value, "TIMESTAMP"), new ColumnType.DateTime(0), value.nullable());
    }

    /** A DATE, a DATETIME or NULL as a DATE. */
    public static Expr toDate(Expr value) {
        if (value.kind() == Kind.DATE) {
            return value;
        }
        Expr dateTime = toDateTime(value);
        return dateTime.constant() instanceof Value.DateTime constant
                ? TemporalText.requireDateTime(constant.text()).asDate()
                : Expr.of(Sql.cast(dateTime, "DATE"), Types.DATE, dateTime.nullable());
    }

    /** Any value as a DATE or a DATETIME. Text that is not constant has six digits after the point. */
    public static Expr read(Expr value, DateRules.Use use, Settings settings) {
        boolean stored = value.isDateAsText() && use == DateRules.Use.CALCULATED && !settings.mariaDb();
        if (!stored && (value.kind().hasDate() || value.kind() == Kind.NULL)) {
            return value.kind() == Kind.NULL ? toDateTime(value) : value;
        } else if (stored) {
            return value.withSql(Sql.let(
                            value.carrier(),
                            text -> Sql.when(
                                    Sql.call("regexp_matches", text, "'-00.*[1-9]|[1-9].*-00'"),
                                    "NULL",
                                    value.carriedBy(text))))
                    .withNullable(true);
        }
        DateRules rules = DateRules.of(use, value, settings);
        String constant = constantText(value);
        if (constant != null) {
            DateFields date = rules.date(constant);
            return date == null
                    ? Expr.of("CAST(NULL AS TIMESTAMP)", new ColumnType.DateTime(digits(value)), true)
                    : TemporalText.of(date, constant).asDateTime();
        }
        String sql = Sql.let(
                PARSE_DATETIME.call(text(value), rules.sql()),
                micros -> Sql.when(
                        micros + " < " + (TemporalText.ZERO + 1),
                        "TIMESTAMP '-infinity'",
                        Sql.call("make_timestamp", micros)));
        return Expr.of(sql, new ColumnType.DateTime(digits(value)), use != DateRules.Use.COMPARED || value.nullable());
    }

    /** Whether a value may be a date that the calendar does not have, whose parts only {@link #fields} can give. */
    public static boolean needsFields(Expr value) {
        return value.isDateAsText() || !(value.kind().isTemporal() || value.kind() == Kind.NULL);
    }

    /** The SQL for {@link DateFields#packed} of such a value. */
    public static String fields(Expr value, DateRules.Use use, Settings settings) {
        return value.kind().hasDate()
                ? PARSE_FIELDS.call(
                        Strings.temporalText(value),
                        DateRules.of(DateRules.Use.STORED, value, settings).sql())
                : PARSE_FIELDS.call(
                        text(value), DateRules.of(use, value, settings).sql());
    }

    public static Expr toTime(Expr value, Settings settings) {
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
        }
        DateRules rules = DateRules.of(DateRules.Use.FIELDS, value, settings);
        String constant = constantText(value);
        if (constant == null) {
            return time(PARSE_TIME.call(text(value), rules.sql()), digits(value), true);
        }
        DateFields time = rules.time(constant);
        return time == null ? time("NULL", digits(value), true) : new Parsed(time.time(), time.digits(), true).asTime();
    }

    /** A TIME of so many microseconds, which must be within its range. */
    public static Expr time(String micros, int fractionDigits, boolean nullable) {
        return Expr.of(
                Sql.call("to_microseconds", Sql.cast(micros, "BIGINT")), new ColumnType.Time(fractionDigits), nullable);
    }

    /** A TIME as a DATETIME, which MySQL counts from the start of the current day. */
    public static Expr onDay(Expr time, Expr today) {
        return Expr.of(Sql.infix(toDateTime(today), "+", time), new ColumnType.DateTime(time.scale()), true);
    }

    private static int digits(Expr value) {
        return value.scale() < 0 ? 6 : Math.min(6, value.scale());
    }

    private static String text(Expr value) {
        if (value.type() instanceof ColumnType.Year || value.type() instanceof ColumnType.Bit) {
            throw QueryException.notSupported("a YEAR or a BIT as a date or a time");
        }
        return switch (value.kind()) {
            case TEXT -> value.sql();
            case BOOL, INT, DECIMAL, DOUBLE -> Sql.cast(Numbers.toNumber(value).precise(), "VARCHAR");
            case JSON -> JsonValues.stringOnly(value);
            case BYTES -> ByteTexts.WIDEN.call(Strings.hex(value));
            default -> throw QueryException.notSupported("this " + value.kind() + " value as a date or a time");
        };
    }

    private static @Nullable String constantText(Expr value) {
        return value.constant() instanceof Value.Int number
                ? number.value().toString()
                : value.constant() instanceof Value.Decimal number
                        ? number.value().toPlainString()
                        : value.constant() instanceof Value.Text text ? text.value() : null;
    }
}
