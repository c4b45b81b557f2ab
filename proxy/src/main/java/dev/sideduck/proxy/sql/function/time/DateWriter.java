package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.mysql.text.DateText.pad;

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

    private static final WeekFields FROM_SUNDAY = WeekFields.of(DayOfWeek.SUNDAY, 7);
    private static final List<String> ORDINALS = List.of("th", "st", "nd", "rd");

    private DateWriter() {}

    /** Null if the format is empty, or needs a name that the date does not have. */
    static @Nullable String write(DateFields date, String format, ServerLocale locale) {
        StringBuilder text = new StringBuilder(4 * format.length());
        return !format.isEmpty() && append(date, format, locale, date.time() < 0 ? text.append('-') : text) != null
                ? text.toString()
                : null;
    }

    private static @Nullable StringBuilder append(
            DateFields date, String format, ServerLocale locale, StringBuilder text) {
        for (int i = 0; i < format.length(); i++) {
            if (format.charAt(i) != '%' || i + 1 == format.length()) {
                text.append(format.charAt(i));
            } else if (field(date, format.charAt(++i), locale, text) == null) {
                return null;
            }
        }
        return text;
    }

    private static @Nullable StringBuilder field(
            DateFields date, char specifier, ServerLocale locale, StringBuilder text) {
        int seconds = (int) (Math.abs(date.time()) / Moments.MILLION);
        int hour = seconds / 3600;
        int day = date.day();
        return switch (specifier) {
            case 'Y' -> pad(text, date.year(), 4);
            case 'y' -> pad(text, date.year() % 100, 2);
            case 'm', 'c' -> pad(text, date.month(), specifier == 'm' ? 2 : 1);
            case 'd', 'e' -> pad(text, day, specifier == 'd' ? 2 : 1);
            case 'D' -> text.append(day).append(ORDINALS.get(day / 10 == 1 || day % 10 > 3 ? 0 : day % 10));
            case 'H', 'k' -> pad(text, hour, specifier == 'H' ? 2 : 1);
            case 'h', 'I', 'l' -> pad(text, (hour + 11) % 12 + 1, specifier == 'l' ? 1 : 2);
            case 'i' -> pad(text, seconds / 60 % 60, 2);
            case 's', 'S' -> pad(text, seconds % 60, 2);
            case 'f' -> pad(text, (int) (Math.abs(date.time()) % Moments.MILLION), Moments.MOST_DIGITS);
            case 'p' -> text.append(hour % 24 < 12 ? "AM" : "PM");
            case 'r', 'T' -> append(date, specifier == 'r' ? "%h:%i:%s %p" : "%H:%i:%s", locale, text);
            case 'M', 'b' -> date.month() == 0 ? null : text.append(locale.month(date.month(), specifier == 'b'));
            case 'W', 'a', 'w' ->
                date.month() == 0 && date.year() == 0 ? null : ofCalendar(date, specifier, locale, text);
            case 'j', 'U', 'u', 'V', 'v', 'X', 'x' -> ofCalendar(date, specifier, locale, text);
            default -> text.append(specifier);
        };
    }

    private static StringBuilder ofCalendar(
            DateFields fields, char specifier, ServerLocale locale, StringBuilder text) {
        if (fields.hasZeroPart() || fields.isImpossible() || fields.year() == 0) {
            throw QueryException.notSupported("%" + specifier + " of a date that the calendar does not have");
        }
        LocalDate date = fields.date();
        WeekFields weeks = specifier < 'a' ? FROM_SUNDAY : WeekFields.ISO;
        return switch (specifier) {
            case 'W', 'a' -> text.append(locale.day(date.getDayOfWeek(), specifier == 'a'));
            case 'w' -> text.append(date.getDayOfWeek().getValue() % 7);
            case 'j' -> pad(text, date.getDayOfYear(), 3);
            case 'U', 'u' -> pad(text, (int) weeks.weekOfYear().getFrom(date), 2);
            case 'V', 'v' -> pad(text, (int) weeks.weekOfWeekBasedYear().getFrom(date), 2);
            default -> pad(text, (int) weeks.weekBasedYear().getFrom(date), 4);
        };
    }
}
