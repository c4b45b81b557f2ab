package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.TemporalText.MICROS_PER_DAY;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.expr.TemporalText;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A date and a time, ready to be written in one of MySQL's formats.
 *
 * @param date null for the zero date and for a TIME
 * @param time microseconds, which for a TIME may be negative or more than a day
 */
record Fields(@Nullable LocalDate date, long time) {
    static Fields ofDateTime(long micros) {
        return micros == TemporalText.ZERO
                ? new Fields(null, 0)
                : new Fields(Moments.local(micros).toLocalDate(), Math.floorMod(micros, MICROS_PER_DAY));
    }

    /** Null if the format is empty, or needs a real date and there is none. */
    @Nullable
    String format(String format) {
        StringBuilder text = new StringBuilder(time < 0 ? "-" : "");
        for (int i = 0; i < format.length(); i++) {
            if (format.charAt(i) != '%' || i + 1 == format.length()) {
                text.append(format.charAt(i));
                continue;
            }
            String field = field(format.charAt(++i));
            if (field == null) {
                return null;
            }
            text.append(field);
        }
        return format.isEmpty() ? null : text.toString();
    }

    private @Nullable String field(char specifier) {
        long seconds = Math.abs(time) / Moments.MILLION;
        long hour = seconds / 3600;
        return switch (specifier) {
            case 'Y' -> padded(date == null ? 0 : date.getYear(), 4);
            case 'y' -> padded(date == null ? 0 : date.getYear() % 100, 2);
            case 'm', 'c' -> padded(date == null ? 0 : date.getMonthValue(), specifier == 'm' ? 2 : 1);
            case 'd', 'e' -> padded(date == null ? 0 : date.getDayOfMonth(), specifier == 'd' ? 2 : 1);
            case 'H', 'k' -> padded(hour, specifier == 'H' ? 2 : 1);
            case 'h', 'I', 'l' -> padded((hour + 11) % 12 + 1, specifier == 'l' ? 1 : 2);
            case 'i' -> padded(seconds / 60 % 60, 2);
            case 's', 'S' -> padded(seconds % 60, 2);
            case 'f' -> padded(Math.abs(time) % Moments.MILLION, Moments.MOST_DIGITS);
            case 'p' -> hour % 24 < 12 ? "AM" : "PM";
            case 'r' -> field('h') + ":" + field('i') + ":" + field('s') + " " + field('p');
            case 'T' -> field('H') + ":" + field('i') + ":" + field('s');
            case 'M', 'b', 'W', 'a', 'w' -> date == null ? null : ofCalendar(date, specifier);
            case 'D', 'j', 'U', 'u', 'V', 'v', 'X', 'x' -> {
                if (date == null) {
                    throw QueryException.notSupported("%" + specifier + " of the zero date");
                }
                yield ofCalendar(date, specifier);
            }
            default -> String.valueOf(specifier);
        };
    }

    private static String ofCalendar(LocalDate date, char specifier) {
        WeekFields weeks = Character.isUpperCase(specifier) ? WeekFields.of(DayOfWeek.SUNDAY, 7) : WeekFields.ISO;
        int day = date.getDayOfMonth();
        return switch (specifier) {
            case 'M', 'b' -> name(date.getMonth().name(), specifier == 'b');
            case 'W', 'a' -> name(date.getDayOfWeek().name(), specifier == 'a');
            case 'w' -> padded(date.getDayOfWeek().getValue() % 7, 1);
            case 'D' ->
                day
                        + (day / 10 == 1 || day % 10 > 3
                                ? "th"
                                : List.of("th", "st", "nd", "rd").get(day % 10));
            case 'j' -> padded(date.getDayOfYear(), 3);
            case 'U', 'u' -> padded(date.get(weeks.weekOfYear()), 2);
            case 'V', 'v' -> padded(date.get(weeks.weekOfWeekBasedYear()), 2);
            default -> padded(date.get(weeks.weekBasedYear()), 4);
        };
    }

    private static String name(String upperCase, boolean abbreviated) {
        return upperCase.charAt(0)
                + upperCase.substring(1, abbreviated ? 3 : upperCase.length()).toLowerCase(Locale.ROOT);
    }

    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
