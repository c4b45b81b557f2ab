package dev.sideduck.proxy.sql.function.time;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.text.DateFields;
import dev.sideduck.mysql.text.ServerLocale;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.WeekFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a date and a time in one of MySQL's formats. */
final class DateWriter {
    private DateWriter() {}

    /** Null if the format is empty, or needs a name that the date does not have. */
    static @Nullable String write(DateFields date, String format, ServerLocale locale) {
        StringBuilder text = new StringBuilder(date.time() < 0 ? "-" : "");
        for (int i = 0; i < format.length(); i++) {
            if (format.charAt(i) != '%' || i + 1 == format.length()) {
                text.append(format.charAt(i));
                continue;
            }
            String field = field(date, format.charAt(++i), locale);
            if (field == null) {
                return null;
            }
            text.append(field);
        }
        return format.isEmpty() ? null : text.toString();
    }

    private static @Nullable String field(DateFields date, char specifier, ServerLocale locale) {
        long seconds = Math.abs(date.time()) / Moments.MILLION;
        long hour = seconds / 3600;
        int day = date.day();
        return switch (specifier) {
            case 'Y' -> padded(date.year(), 4);
            case 'y' -> padded(date.year() % 100, 2);
            case 'm', 'c' -> padded(date.month(), specifier == 'm' ? 2 : 1);
            case 'd', 'e' -> padded(day, specifier == 'd' ? 2 : 1);
            case 'D' ->
                day
                        + (day / 10 == 1 || day % 10 > 3
                                ? "th"
                                : List.of("th", "st", "nd", "rd").get(day % 10));
            case 'H', 'k' -> padded(hour, specifier == 'H' ? 2 : 1);
            case 'h', 'I', 'l' -> padded((hour + 11) % 12 + 1, specifier == 'l' ? 1 : 2);
            case 'i' -> padded(seconds / 60 % 60, 2);
            case 's', 'S' -> padded(seconds % 60, 2);
            case 'f' -> padded(Math.abs(date.time()) % Moments.MILLION, Moments.MOST_DIGITS);
            case 'p' -> hour % 24 < 12 ? "AM" : "PM";
            case 'r', 'T' ->
                field(date, specifier == 'r' ? 'h' : 'H', locale) + ":" + field(date, 'i', locale) + ":"
                        + field(date, 's', locale) + (specifier == 'r' ? " " + field(date, 'p', locale) : "");
            case 'M', 'b' -> date.month() == 0 ? null : locale.month(date.month(), specifier == 'b');
            case 'W', 'a', 'w' -> date.month() == 0 && date.year() == 0 ? null : ofCalendar(date, specifier, locale);
            case 'j', 'U', 'u', 'V', 'v', 'X', 'x' -> ofCalendar(date, specifier, locale);
            default -> String.valueOf(specifier);
        };
    }

    private static String ofCalendar(DateFields fields, char specifier, ServerLocale locale) {
        if (fields.hasZeroPart() || fields.isImpossible() || fields.year() == 0) {
            throw QueryException.notSupported("%" + specifier + " of a date that the calendar does not have");
        }
        LocalDate date = fields.date();
        WeekFields weeks = Character.isUpperCase(specifier) ? WeekFields.of(DayOfWeek.SUNDAY, 7) : WeekFields.ISO;
        return switch (specifier) {
            case 'W', 'a' -> locale.day(date.getDayOfWeek(), specifier == 'a');
            case 'w' -> padded(date.getDayOfWeek().getValue() % 7, 1);
            case 'j' -> padded(date.getDayOfYear(), 3);
            case 'U', 'u' -> padded(date.get(weeks.weekOfYear()), 2);
            case 'V', 'v' -> padded(date.get(weeks.weekOfWeekBasedYear()), 2);
            default -> padded(date.get(weeks.weekBasedYear()), 4);
        };
    }

    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
