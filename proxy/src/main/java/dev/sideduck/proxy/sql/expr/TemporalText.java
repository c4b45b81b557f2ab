package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.DateFields;
import dev.sideduck.mysql.text.DateText;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Constant dates and times. */
public final class TemporalText {
    public static final long MICROS_PER_DAY = DateFields.MICROS_PER_DAY;
    public static final long MAX_TIME = DateText.MAX_TIME;

    /** The microseconds of the zero date. */
    public static final long ZERO = Long.MIN_VALUE;

    static final Pattern STRICT = Pattern.compile(
            "\\s*+(?:\\d{1,4}\\p{Punct}\\d\\d?\\p{Punct}\\d\\d?(?:(?: ++|T)\\d\\d?(?::\\d\\d?(?::\\d\\d?(?:\\.\\d*+)?Z?)?)?)?|(?:\\d{8}|\\d{6})(?:T?\\d{6}(?:\\.\\d*+)?)?)\\s*+");
    private static final Pattern STRICT_TIME = Pattern.compile(
            "\\s*+(?:-?(?:(?:\\d{1,4} )?\\d{1,6}:\\d\\d?(?::\\d\\d?)?|\\d{1,7})|\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d)(?:\\.\\d*+)?\\s*+");
    static final Pattern WITH_OFFSET = Pattern.compile("(.{1,40}:\\d\\d:[\\d.]++)[-+]\\d\\d:\\d\\d");
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private TemporalText() {}

    /**
     * A point in time since 1970, or a duration.
     *
     * @param hasTime whether the text had more than a date
     */
    public record Parsed(long micros, int fractionDigits, boolean hasTime) {
        public Expr asDate() {
            String text = micros == ZERO
                    ? "0000-00-00"
                    : LocalDate.ofEpochDay(Math.floorDiv(micros, MICROS_PER_DAY))
                            .toString();
            return Expr.of("DATE " + quoted(text), Types.DATE, false).withConstant(new Value.Date(text));
        }

        public Expr asDateTime() {
            String text = (micros == ZERO ? "0000-00-00 00:00:00" : SECONDS.format(local()))
                    + fraction(micros == ZERO ? 0 : Math.floorMod(micros, 1_000_000));
            return Expr.of("TIMESTAMP " + quoted(text), new ColumnType.DateTime(fractionDigits), false)
                    .withConstant(new Value.DateTime(text));
        }

        public Expr asTime() {
            return Expr.of(Sql.call("to_microseconds", micros), new ColumnType.Time(fractionDigits), false)
                    .withConstant(new Value.Time(timeText()));
        }

        public LocalDateTime local() {
            return LocalDateTime.ofEpochSecond(
                    Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1000, ZoneOffset.UTC);
        }

        String timeText() {
            int seconds = (int) (Math.abs(micros) / 1_000_000);
            StringBuilder text = new StringBuilder(micros < 0 ? "-" : "");
            DateText.pad(text, seconds / 3600, 2).append(':');
            DateText.pad(text, seconds / 60 % 60, 2).append(':');
            return DateText.pad(text, seconds % 60, 2)
                    .append(fraction(Math.abs(micros) % 1_000_000))
                    .toString();
        }

        private String fraction(long part) {
            return fractionDigits == 0
                    ? ""
                    : "." + Long.toString(1_000_000 + part).substring(1, 1 + fractionDigits);
        }

        private String quoted(String text) {
            return micros == ZERO ? "'-infinity'" : "'" + text + "'";
        }
    }

    /** Refuses a date that DuckDB's calendar does not have. */
    public static Parsed of(DateFields date, String text) {
        if (!date.isZero()
                && (date.year() == 0 || date.hasZeroPart() || date.isImpossible() || date.offset() != null)) {
            throw DateRules.unusual("date", text);
        }
        return new Parsed(date.isZero() ? ZERO : date.epochMicros(), date.digits(), date.hasTime());
    }

    /** For a literal or a parameter, which MySQL reads strictly. */
    public static Parsed requireDateTime(String text) {
        DateFields date = STRICT.matcher(text).matches() ? DateText.dateTime(text) : null;
        if (date == null) {
            throw DateRules.unusual("date", text);
        }
        return of(date, text);
    }

    /** As above, but the text may end in an offset. */
    public static Parsed requireDateTime(String text, Settings settings) {
        Matcher offset = WITH_OFFSET.matcher(text);
        if (!offset.matches()) {
            return requireDateTime(text);
        }
        requireDateTime(offset.group(1));
        DateFields date =
                DateRules.of(DateRules.Use.CALCULATED, Expr.NULL, settings).date(text);
        if (date == null) {
            throw DateRules.unusual("date", text);
        }
        return of(date, text);
    }

    public static Parsed requireTime(String text) {
        DateFields time = STRICT_TIME.matcher(text).matches() ? DateText.time(text) : null;
        if (time == null) {
            throw DateRules.unusual("time", text);
        }
        return new Parsed(time.time(), time.digits(), true);
    }
}
