package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times from text as MySQL does. The odder forms that MySQL makes something of are refused. */
public final class TemporalText {
    public static final long MICROS_PER_DAY = 86_400_000_000L;
    public static final long MAX_TIME = ((838 * 60 + 59) * 60 + 59) * 1_000_000L;

    /** The microseconds of the zero date. */
    public static final long ZERO = Long.MIN_VALUE;

    private static final Pattern DELIMITED = Pattern.compile("(\\d{1,4})\\p{Punct}(\\d{1,2})\\p{Punct}(\\d{1,2})"
            + "(?:(?: ++|T)(\\d{1,2})(?::(\\d{1,2})(?::(\\d{1,2})(?:\\.(\\d*+))?Z?)?)?)?");
    private static final Pattern COMPACT =
            Pattern.compile("(\\d{4}|\\d{2})(\\d{2})(\\d{2})(?:T?(\\d{2})(\\d{2})(\\d{2})(?:\\.(\\d*+))?)?");
    private static final Pattern NO_DATE = Pattern.compile(
            "(?s)|\\D.*|\\d{1,4}+(?:\\p{Punct}\\d++)?(?:[ a-zA-SU-Z]\\D*+)?|\\d{1,2}[-/.]\\d{1,2}[-/.][1-9]\\d{3}(?:\\D.*)?");
    private static final Pattern CLOCK =
            Pattern.compile("(-)?(?:(\\d{1,4}) )?(\\d{1,6}):(\\d{1,2})(?::(\\d{1,2})(?:\\.(\\d*+))?)?");
    private static final Pattern COMPACT_CLOCK = Pattern.compile("(-)?(\\d{1,7})(?:\\.(\\d*+))?");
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
            long seconds = Math.abs(micros) / 1_000_000;
            return String.format(
                            Locale.ROOT,
                            "%s%02d:%02d:%02d",
                            micros < 0 ? "-" : "",
                            seconds / 3600,
                            seconds / 60 % 60,
                            seconds % 60)
                    + fraction(Math.abs(micros) % 1_000_000);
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

    /** Null if MySQL finds no date in the text. */
    public static @Nullable Parsed dateTime(String written) {
        String text = written.strip();
        Matcher parts = DELIMITED.matcher(text);
        if (!parts.matches() && !parts.usePattern(COMPACT).matches()) {
            if (NO_DATE.matcher(text).matches()) {
                return null;
            }
            throw unusual("date", text);
        }
        int year = number(parts.group(1));
        int month = number(parts.group(2));
        int day = number(parts.group(3));
        int hour = number(parts.group(4));
        Long time = clock(hour, number(parts.group(5)), number(parts.group(6)), parts.group(7));
        if (time == null || hour > 23 || month > 12 || day > 31) {
            return null;
        }
        boolean hasTime = parts.group(4) != null;
        if (year == 0 && month == 0 && day == 0 && time == 0) {
            return new Parsed(ZERO, digits(parts.group(7)), hasTime);
        }
        year += parts.group(1).length() != 2 ? 0 : year < 70 ? 2000 : 1900;
        if (year == 0 || month == 0 || day == 0 || (year == 9999 && time >= MICROS_PER_DAY)) {
            throw unusual("date", text);
        }
        if (!YearMonth.of(year, month).isValidDay(day)) {
            return null;
        }
        return new Parsed(
                LocalDate.of(year, month, day).toEpochDay() * MICROS_PER_DAY + time, digits(parts.group(7)), hasTime);
    }

    /** Null if MySQL finds no time in the text. */
    public static @Nullable Parsed time(String written) {
        String text = written.strip();
        Matcher parts = CLOCK.matcher(text);
        if (parts.matches()) {
            int hours = number(parts.group(2)) * 24 + number(parts.group(3));
            return duration(parts.group(1), hours, number(parts.group(4)), number(parts.group(5)), parts.group(6));
        }
        if (parts.usePattern(COMPACT_CLOCK).matches()) {
            int packed = number(parts.group(2));
            return duration(parts.group(1), packed / 10_000, packed / 100 % 100, packed % 100, parts.group(3));
        }
        Parsed full = dateTime(text);
        if (full == null || !full.hasTime() || full.micros() == ZERO) {
            throw unusual("time", text);
        }
        return new Parsed(Math.floorMod(full.micros(), MICROS_PER_DAY), full.fractionDigits(), true);
    }

    public static Parsed requireDateTime(String text) {
        Parsed parsed = dateTime(text);
        if (parsed == null) {
            throw unusual("date", text);
        }
        return parsed;
    }

    public static Parsed requireTime(String text) {
        Parsed parsed = time(text);
        if (parsed == null) {
            throw unusual("time", text);
        }
        return parsed;
    }

    private static @Nullable Parsed duration(
            @Nullable String sign, int hours, int minutes, int seconds, @Nullable String fraction) {
        Long micros = clock(hours, minutes, seconds, fraction);
        return micros == null
                ? null
                : new Parsed(Math.min(micros, MAX_TIME) * (sign == null ? 1 : -1), digits(fraction), true);
    }

    private static @Nullable Long clock(int hours, int minutes, int seconds, @Nullable String fraction) {
        if (minutes > 59 || seconds > 59) {
            return null;
        }
        long tenthsOfMicros = fraction == null ? 0 : Long.parseLong((fraction + "0000000").substring(0, 7));
        return ((hours * 60L + minutes) * 60 + seconds) * 1_000_000 + (tenthsOfMicros + 5) / 10;
    }

    private static int digits(@Nullable String fraction) {
        return fraction == null ? 0 : Math.min(6, fraction.length());
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static QueryException unusual(String what, String text) {
        return QueryException.notSupported("'" + text.substring(0, Math.min(40, text.length())) + "' as a " + what);
    }
}
