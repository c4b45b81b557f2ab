package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.TemporalText.MICROS_PER_DAY;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.expr.Literals;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** STR_TO_DATE. It stops where the text or the format ends, and skips spaces before each part. */
final class DateReader {
    private static final int UNSET = -1;
    private static final List<String> MONTHS =
            Arrays.stream(Month.values()).map(Month::name).toList();
    private static final List<String> DAYS =
            Arrays.stream(DayOfWeek.values()).map(DayOfWeek::name).toList();

    private final String text;
    private int at;
    private boolean failed;
    private int year;
    private int month;
    private int day;
    private int hour;
    private int minute;
    private int second;
    private int micros;
    private boolean twelveHours;
    private boolean afternoon;
    private int dayOfYear;
    private int weekday;
    private int week = UNSET;
    private char weekSpecifier;
    private int weekYear = UNSET;
    private char weekYearSpecifier;

    private DateReader(String text) {
        this.text = text;
    }

    /** Microseconds since 1970, or since midnight; null if the text does not fit the format. */
    static @Nullable Long read(String text, String format, boolean hasDate, boolean zerosAreNull) {
        DateReader reader = new DateReader(text);
        reader.follow(format);
        return reader.failed ? null : reader.result(hasDate, zerosAreNull);
    }

    private void follow(String format) {
        for (int i = 0; i < format.length() && !failed; i++) {
            while (at < text.length() && isSpace(text.charAt(at))) {
                at++;
            }
            if (at == text.length()) {
                return;
            }
            char next = format.charAt(i);
            if (next == '%' && i + 1 < format.length()) {
                field(format.charAt(++i));
            } else if (!isSpace(next)) {
                failed = text.charAt(at++) != next;
            }
        }
    }

    private void field(char specifier) {
        int start = at;
        switch (specifier) {
            case 'Y', 'y' -> {
                year = number(specifier == 'Y' ? 4 : 2);
                year += at - start > 2 ? 0 : year < 70 ? 2000 : 1900;
            }
            case 'm', 'c' -> month = number(2);
            case 'M', 'b' -> month = word(MONTHS, specifier == 'b');
            case 'd', 'e' -> day = number(2);
            case 'D' -> {
                day = number(2);
                at = Math.min(text.length(), at + 2);
            }
            case 'H', 'k', 'h', 'I', 'l' -> {
                twelveHours |= specifier != 'H' && specifier != 'k';
                hour = number(2);
            }
            case 'i' -> minute = number(2);
            case 's', 'S' -> second = number(2);
            case 'f' -> micros = number(Moments.MOST_DIGITS) * (int) Moments.unit(at - start);
            case 'p' -> {
                afternoon = text.regionMatches(true, at, "PM", 0, 2);
                failed = !twelveHours || !(afternoon || text.regionMatches(true, at, "AM", 0, 2));
                at += 2;
            }
            case 'r' -> follow("%I:%i:%S %p");
            case 'T' -> follow("%H:%i:%S");
            case 'j' -> dayOfYear = number(3);
            case 'W', 'a' -> weekday = word(DAYS, specifier == 'a');
            case 'w' -> {
                int fromSunday = number(1);
                failed |= fromSunday > 6;
                weekday = fromSunday == 0 ? 7 : fromSunday;
            }
            case 'U', 'u', 'V', 'v' -> {
                weekSpecifier = specifier;
                week = number(2);
                failed |= week > 53 || (week == 0 && Character.toLowerCase(specifier) == 'v');
            }
            case 'X', 'x' -> {
                weekYearSpecifier = specifier;
                weekYear = number(4);
            }
            default -> throw QueryException.notSupported("%" + specifier + " in STR_TO_DATE");
        }
    }

    private int number(int mostDigits) {
        int start = at;
        if (text.charAt(at) == '+' || text.charAt(at) == '-') {
            throw QueryException.notSupported("STR_TO_DATE of a number with a sign");
        }
        while (at < text.length() && at - start < mostDigits && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        failed = at == start;
        return failed ? 0 : Integer.parseInt(text, start, at, 10);
    }

    /** Its number, from 1. */
    private int word(List<String> names, boolean abbreviated) {
        int start = at;
        while (at < text.length() && Character.isLetter(text.charAt(at))) {
            at++;
        }
        String word = text.substring(start, at).toUpperCase(Locale.ROOT);
        for (int i = 0; i < names.size(); i++) {
            if (word.equals(abbreviated ? names.get(i).substring(0, 3) : names.get(i))) {
                return i + 1;
            }
        }
        if (!Literals.isPlainAscii(word)
                || (!word.isEmpty()
                        && names.stream()
                                .anyMatch(name -> name.startsWith(word) && (!abbreviated || word.length() < 3)))) {
            throw QueryException.notSupported("STR_TO_DATE of a name that is cut short");
        }
        failed = true;
        return 0;
    }

    private static boolean isSpace(int character) {
        return character == ' ' || (character >= '\t' && character <= '\r');
    }

    private @Nullable Long result(boolean hasDate, boolean zerosAreNull) {
        if ((twelveHours && (hour < 1 || hour > 12))
                || hour > 23
                || minute > 59
                || second > 59
                || month > 12
                || day > 31) {
            return null;
        }
        long time = (((twelveHours ? hour % 12 + (afternoon ? 12 : 0) : hour) * 60L + minute) * 60 + second)
                        * Moments.MILLION
                + micros;
        if (!hasDate) {
            return time;
        }
        LocalDate date;
        if (week != UNSET && weekday != 0) {
            date = dateInWeek();
        } else if (dayOfYear > 0) {
            date = LocalDate.of(year, 1, 1).plusDays(dayOfYear - 1L);
        } else if (month == 0 || day == 0 || !YearMonth.of(year, month).isValidDay(day)) {
            if (!zerosAreNull) {
                throw QueryException.notSupported("STR_TO_DATE of an impossible date");
            }
            return null;
        } else {
            date = LocalDate.of(year, month, day);
        }
        if (date != null && (date.getYear() < 1 || date.getYear() > 9999 || Math.max(year, weekYear) == 0)) {
            throw QueryException.notSupported(Moments.TOO_EARLY);
        }
        return date == null ? null : date.toEpochDay() * MICROS_PER_DAY + time;
    }

    /** %V needs %X, %v needs %x, and %U and %u need neither. */
    private @Nullable LocalDate dateInWeek() {
        boolean sunday = Character.isUpperCase(weekSpecifier);
        boolean ownYear = Character.toLowerCase(weekSpecifier) == 'v';
        if (ownYear ? weekYearSpecifier != (sunday ? 'X' : 'x') : weekYear != UNSET) {
            return null;
        }
        LocalDate inFirstWeek = LocalDate.of(ownYear ? weekYear : year, 1, sunday ? 7 : 4);
        int known = inFirstWeek.getDayOfWeek().getValue();
        return inFirstWeek.plusWeeks(week - 1L).plusDays(sunday ? weekday % 7 - known % 7 : weekday - known);
    }
}
