package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.text.DateFields;
import dev.sideduck.mysql.text.DateText;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.replicator.DuckSql;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of the date in a text or a number. That depends on the server, on {@code sql_mode} and on the use.
 *
 * @param usualOnly whether the server reads odd text in ways of its own, which are then refused
 * @param zone the session's, into which a time with an offset is converted; null where the server knows no offsets
 */
public record DateRules(
        Use use,
        boolean number,
        boolean usualOnly,
        boolean noZeroDate,
        boolean noZeroInDate,
        @Nullable ZoneId zone) {
    private static final Pattern USUAL_DATE = Pattern.compile("(?!.*\\.\\d{7})(?:" + TemporalText.STRICT
            + "|\\s*+(?:(?s:[a-zA-Z].*)|\\d{0,4}|\\d\\d?[-/.]\\d\\d?[-/.][1-9]\\d{3}))");
    private static final Pattern USUAL_TIME = Pattern.compile(
            "\\s*+(?:-?(?:(?:\\d{1,2} )?\\d{1,2}:\\d{1,2}(?::\\d{1,2}(?:\\.\\d{0,6})?)?|\\d{3}:\\d\\d:\\d\\d|\\d{1,6}(?:\\.\\d{0,6})?)"
                    + "|[1-9]\\d{3}-\\d\\d?-\\d\\d? \\d\\d?:\\d\\d?:\\d\\d?(?:\\.\\d{0,6})?)\\s*+");

    /** What a function does with a date. */
    public enum Use {
        /** It counts days, so a month or a day of 0 gives NULL. */
        CALCULATED,
        /** It gives the date as its result. */
        CAST,
        /** It reads the year, the month or the day, whatever they are. */
        FIELDS,
        /** It reads them from a date that is stored, which is never checked. */
        STORED,
        /** What is no date counts as the zero date. */
        COMPARED
    }

    public static DateRules of(Use use, Expr value, Settings settings) {
        return new DateRules(
                use,
                value.kind().isNumber(),
                settings.mariaDb(),
                settings.sqlMode().has("NO_ZERO_DATE"),
                settings.sqlMode().has("NO_ZERO_IN_DATE"),
                !settings.mariaDb() && settings.version() >= 80019 ? settings.timeZone() : null);
    }

    /** The rules as an argument of a Java function. */
    public String sql() {
        return DuckSql.string(String.join(
                " ",
                use.name(),
                flag(number) + flag(usualOnly) + flag(noZeroDate) + flag(noZeroInDate),
                zone == null ? "" : zone.getId()));
    }

    private static String flag(boolean on) {
        return on ? "1" : "0";
    }

    public static DateRules parse(String text) {
        String[] words = text.split(" ", -1);
        IntPredicate on = i -> words[1].charAt(i) == '1';
        return new DateRules(
                Use.valueOf(words[0]),
                on.test(0),
                on.test(1),
                on.test(2),
                on.test(3),
                words[2].isEmpty() ? null : ZoneId.of(words[2]));
    }

    /** Null where MySQL gives NULL. */
    public @Nullable DateFields date(String text) {
        DateFields usual = number ? null : DateText.usual(text);
        if (usual != null && !usual.hasZeroPart() && !usual.isImpossible()) {
            return usual;
        }
        DateFields date = inZone(number ? DateText.dateTime(new BigDecimal(text)) : DateText.dateTime(text), text);
        if (use == Use.STORED) {
            return date;
        }
        boolean odd = date == null || date.hasZeroPart() || date.isImpossible();
        if (usualOnly
                && (!(number
                                ? date != null && !text.contains(".")
                                : USUAL_DATE.matcher(text).matches())
                        || (odd && ((date != null && date.hasZeroPart()) || use == Use.COMPARED)))) {
            throw unusual("date", text);
        } else if (date == null || !odd) {
            return date == null && use == Use.COMPARED ? DateFields.ZERO : date;
        } else if (use == Use.COMPARED) {
            return noZeroInDate && date.hasZeroPart() ? DateFields.ZERO : date;
        } else if (date.isImpossible()) {
            return null;
        }
        boolean noDate = date.year() == 0 && date.month() == 0 && date.day() == 0;
        if (date.isZero() || (noDate && number)) {
            return noZeroDate && (!number || use == Use.CAST) ? null : date;
        }
        return use == Use.CALCULATED || (use == Use.CAST && noZeroInDate) ? null : date;
    }

    public @Nullable DateFields time(String text) {
        DateFields usual = number ? null : DateText.usual(text);
        if (usual != null && usual.hasTime() && usual.year() >= 1000 && !usual.hasZeroPart() && !usual.isImpossible()) {
            return usual;
        }
        DateFields time = inZone(number ? DateText.time(new BigDecimal(text)) : DateText.time(text), text);
        if (usualOnly && (time == null || !USUAL_TIME.matcher(text).matches())) {
            throw unusual("time", text);
        }
        return time;
    }

    private @Nullable DateFields inZone(@Nullable DateFields date, String text) {
        if (date == null || date.offset() == null) {
            return date;
        } else if (zone == null
                || date.hasZeroPart()
                || date.isImpossible()
                || date.year() < 1971
                || date.year() > 2999) {
            throw unusual("date", text);
        }
        return DateFields.ofEpoch(
                ZoneOffsets.of(zone).toLocal(date.epochMicros() - date.offset() * 1_000_000L), date.digits(), true);
    }

    static QueryException unusual(String what, String text) {
        return QueryException.notSupported("'" + text.substring(0, Math.min(40, text.length())) + "' as a " + what);
    }
}
