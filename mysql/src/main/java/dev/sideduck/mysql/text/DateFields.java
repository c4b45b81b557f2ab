package dev.sideduck.mysql.text;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/**
 * A date as MySQL holds it, where the month or the day may be 0, and a time.
 *
 * @param time microseconds since midnight; in a TIME, which has no date, they may be negative or more than a day
 * @param digits how many digits the text had after the point, up to six
 * @param offset the seconds east of UTC that the text named, if any
 */
public record DateFields(
        int year,
        int month,
        int day,
        long time,
        int digits,
        boolean hasTime,
        @Nullable Integer offset) {
    public static final long MICROS_PER_DAY = 86_400_000_000L;
    public static final DateFields ZERO = ofTime(0, 0);

    public static DateFields ofTime(long micros, int digits) {
        return new DateFields(0, 0, 0, micros, digits, true, null);
    }

    public static DateFields ofEpoch(long micros, int digits, boolean hasTime) {
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(micros, MICROS_PER_DAY));
        return new DateFields(
                date.getYear(),
                date.getMonthValue(),
                date.getDayOfMonth(),
                Math.floorMod(micros, MICROS_PER_DAY),
                digits,
                hasTime,
                null);
    }

    /** The inverse of {@link #packed}. */
    public static DateFields unpack(long packed) {
        int days = (int) (packed / MICROS_PER_DAY);
        return new DateFields(days / 32 / 13, days / 32 % 13, days % 32, packed % MICROS_PER_DAY, 6, true, null);
    }

    /** A number that sorts as the dates do, and counts 13 months to a year and 32 days to a month. */
    public long packed() {
        return ((year * 13L + month) * 32 + day) * MICROS_PER_DAY + time;
    }

    public boolean isZero() {
        return packed() == 0;
    }

    public boolean hasZeroPart() {
        return month == 0 || day == 0;
    }

    /** Whether the day is past the end of its month. To MySQL the year 0 is no leap year. */
    public boolean isImpossible() {
        return month > 0 && day > Month.of(month).length(year > 0 && Year.isLeap(year));
    }

    /** Only for a date of the calendar. */
    public LocalDate date() {
        return LocalDate.of(year, month, day);
    }

    public long epochMicros() {
        return date().toEpochDay() * MICROS_PER_DAY + time;
    }
}
