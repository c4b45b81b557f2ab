package dev.sideduck.mysql.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads <a href="https://dev.mysql.com/doc/refman/8.4/en/date-and-time-literals.html">dates and times</a> from text and
 * from numbers as MySQL does, which makes what it can of their start and ignores the rest.
 */
public final class DateText {
    public static final long MAX_TIME = ((838 * 60 + 59) * 60 + 59) * 1_000_000L;

    private static final String USUAL = "0000-00-00 00:00:00";
    private static final int DAY = 2;
    private static final int SECOND = 5;
    private static final int FRACTION = 6;
    private static final int SHORTEST_DATETIME = 12;
    private static final Pattern OFFSET = Pattern.compile("([-+])(\\d\\d):([0-5]\\d)\\s*+");
    private static final Pattern EXPONENT = Pattern.compile("[eE][-+]?\\d");

    private final String text;
    private int at;

    /** Whether the text is shaped like a date, though its numbers may be out of range. */
    private boolean shaped;

    private DateText(String text) {
        this.text = text;
        skipSpace();
    }

    /** Null if there is no date. Its month or day may be 0, and its day past the end of the month. */
    public static @Nullable DateFields dateTime(String text) {
        DateFields usual = usual(text);
        return usual != null ? usual : new DateText(text).dateTime(false);
    }

    /** A date in the form in which MySQL writes it, with whole seconds or no time; null for any other text. */
    public static @Nullable DateFields usual(String text) {
        boolean hasTime = text.length() == USUAL.length();
        if (!hasTime && text.length() != USUAL.indexOf(' ')) {
            return null;
        }
        long[] parts = new long[FRACTION + 1];
        for (int at = 0, part = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (USUAL.charAt(at) == '0' ? next < '0' || next > '9' : next != USUAL.charAt(at)) {
                return null;
            } else if (USUAL.charAt(at) == '0') {
                parts[part] = parts[part] * 10 + next - '0';
            } else {
                part++;
            }
        }
        return checked(parts, 0, hasTime, null);
    }

    /** A TIME, or a date and a time where the text has both; null if there is neither. */
    public static @Nullable DateFields time(String text) {
        DateText in = new DateText(text);
        int sign = in.accept('-') ? -1 : 1;
        int start = in.at;
        if (text.length() - start >= SHORTEST_DATETIME) {
            DateFields full = in.dateTime(true);
            if (in.shaped) {
                return full == null || full.isImpossible() || !full.hasTime() ? null : full;
            }
        }
        in.at = start;
        return in.duration(sign);
    }

    private @Nullable DateFields dateTime(boolean needsTime) {
        int run = at;
        while (isDigit(run) || is(run, 'T')) {
            run++;
        }
        // Without delimiters, the length tells where each part ends.
        boolean compact = run == text.length() || is(run, '.');
        int length = run - at;
        int yearDigits = !compact || length == 4 || length == 8 || length >= 14 ? 4 : 2;
        long[] parts = new long[FRACTION + 1];
        int count = 0;
        int digits = 0;
        boolean delimited = false;
        boolean spaced = false;
        while (count <= FRACTION && isDigit(at)) {
            int part = count++;
            int start = at;
            if (part == FRACTION) {
                parts[part] = fraction();
                digits = Math.min(6, at - start);
                break;
            }
            parts[part] = number(!compact ? Integer.MAX_VALUE : part == 0 ? yearDigits : 2);
            yearDigits = part == 0 && !compact ? at - start : yearDigits;
            if (parts[part] > 999_999) {
                return null;
            } else if (part == SECOND && !accept('.')) {
                break;
            } else if (part != SECOND && !(part == DAY && accept('T'))) {
                for (; isSpace(at) || isPunctuation(at); at++) {
                    if (isSpace(at) && part != DAY) {
                        return null;
                    }
                    spaced |= isSpace(at);
                    delimited = true;
                }
            }
        }
        Integer offset = count > SECOND && (is(at, '+') || is(at, '-')) ? offset() : null;
        shaped = count > 0 && !(needsTime && delimited && !spaced) && (offset == null || offset != Integer.MAX_VALUE);
        if (!shaped || count <= DAY) {
            return null;
        }
        if (yearDigits == 2 && Arrays.stream(parts).anyMatch(part -> part != 0)) {
            parts[0] += parts[0] < 70 ? 2000 : 1900;
        }
        return checked(parts, digits, count > DAY + 1, offset);
    }

    /** {@link Integer#MAX_VALUE} if the rest of the text is no offset. */
    private int offset() {
        Matcher offset = OFFSET.matcher(text).region(at, text.length());
        if (!offset.matches() || offset.group().startsWith("-00:00")) {
            return Integer.MAX_VALUE;
        }
        int minutes = Integer.parseInt(offset.group(2)) * 60 + Integer.parseInt(offset.group(3));
        return minutes > 14 * 60 ? Integer.MAX_VALUE : (offset.group(1).equals("-") ? -60 : 60) * minutes;
    }

    private static @Nullable DateFields checked(long[] parts, int digits, boolean hasTime, @Nullable Integer offset) {
        if (parts[0] > 9999
                || parts[1] > 12
                || parts[DAY] > 31
                || parts[3] > 23
                || parts[4] > 59
                || parts[SECOND] > 59) {
            return null;
        }
        long time = ((parts[3] * 60 + parts[4]) * 60 + parts[SECOND]) * 1_000_000 + parts[FRACTION];
        DateFields date =
                new DateFields((int) parts[0], (int) parts[1], (int) parts[DAY], time, digits, hasTime, offset);
        if (time < DateFields.MICROS_PER_DAY) {
            return date;
        }
        // The fraction was rounded up into the next day.
        DateFields next =
                date.hasZeroPart() || date.isImpossible() ? null : DateFields.ofEpoch(date.epochMicros(), digits, true);
        return next == null || next.year() > 9999
                ? null
                : new DateFields(next.year(), next.month(), next.day(), 0, digits, true, offset);
    }

    /** [days ]hours:minutes[:seconds], or one number in the form HHMMSS, and then a fraction. */
    private @Nullable DateFields duration(int sign) {
        int start = at;
        long first = number(Integer.MAX_VALUE);
        int afterFirst = at;
        skipSpace();
        long[] parts = {first, 0, 0, 0};
        boolean days = at > afterFirst && isDigit(at) && at + 1 < text.length();
        if (days || (is(at, ':') && isDigit(at + 1))) {
            parts = days ? parts : new long[] {0, first, 0, 0};
            at += days ? 0 : 1;
            int part = days ? 1 : 2;
            do {
                parts[part++] = number(Integer.MAX_VALUE);
            } while (part < parts.length && isDigit(at + 1) && accept(':'));
        } else {
            parts = new long[] {0, first / 10_000, first / 100 % 100, first % 100};
        }
        int point = (isDigit(at + 1) || at + 1 == text.length()) && accept('.') ? at : -1;
        long fraction = point < 0 ? 0 : fraction();
        if (at == start
                || first > 0xFFFFFFFFL
                || parts[1] > 0xFFFFFFFFL
                || parts[2] > 59
                || parts[3] > 59
                || EXPONENT.matcher(text).region(at, text.length()).lookingAt()) {
            return null;
        }
        long hours = Math.min(parts[0] * 24 + parts[1], 839);
        long micros = ((hours * 60 + parts[2]) * 60 + parts[3]) * 1_000_000 + fraction;
        return DateFields.ofTime(sign * Math.min(micros, MAX_TIME), point < 0 ? 0 : Math.min(6, at - point));
    }

    /** A number in the form YYMMDD, YYYYMMDD or either of those with HHMMSS; null if it is none. */
    public static @Nullable DateFields dateTime(BigDecimal number) {
        if (number.signum() < 0 || number.precision() - number.scale() > 14) {
            return null;
        }
        long whole = number.longValue();
        boolean hasTime = whole > 99_991_231 || whole == 0;
        long unit = hasTime ? 1_000_000 : 1;
        long date = whole / unit;
        if (whole != 0 && (date < 101 || (date > 691_231 && date < 700_101))) {
            return null;
        }
        date += whole == 0 || date > 991_231 ? 0 : date < 700_101 ? 20_000_000 : 19_000_000;
        long time = whole % unit;
        long[] parts = {
            date / 10_000,
            date / 100 % 100,
            date % 100,
            time / 10_000,
            time / 100 % 100,
            time % 100,
            hasTime ? micros(number) : 0
        };
        return checked(parts, Math.max(0, Math.min(6, number.scale())), hasTime, null);
    }

    /** A number in the form HHMMSS, or a date and a time; null if it is neither. */
    public static @Nullable DateFields time(BigDecimal number) {
        long whole = number.precision() - number.scale() > 14 ? Long.MAX_VALUE : Math.abs(number.longValue());
        if (whole > 8_385_959) {
            DateFields full = whole >= 10_000_000_000L ? dateTime(number) : null;
            return full == null || full.hasZeroPart() || full.isImpossible() ? null : full;
        } else if (whole / 100 % 100 > 59 || whole % 100 > 59) {
            return null;
        }
        long micros = ((whole / 10_000 * 60 + whole / 100 % 100) * 60 + whole % 100) * 1_000_000 + micros(number.abs());
        return DateFields.ofTime(
                number.signum() * Math.min(micros, MAX_TIME), Math.max(0, Math.min(6, number.scale())));
    }

    private static long micros(BigDecimal number) {
        return number.remainder(BigDecimal.ONE)
                .setScale(6, RoundingMode.HALF_UP)
                .unscaledValue()
                .longValue();
    }

    /** Microseconds, rounded. */
    private long fraction() {
        int start = at;
        long tenths = number(7);
        for (int digits = at - start; digits < 7; digits++) {
            tenths *= 10;
        }
        number(Integer.MAX_VALUE);
        return (tenths + 5) / 10;
    }

    /** It stops growing where it is beyond every range. */
    private long number(int mostDigits) {
        long value = 0;
        for (int digits = 0; digits < mostDigits && isDigit(at); digits++) {
            value = Math.min(value * 10 + text.charAt(at++) - '0', 1L << 40);
        }
        return value;
    }

    private void skipSpace() {
        while (isSpace(at)) {
            at++;
        }
    }

    private boolean accept(char expected) {
        boolean found = is(at, expected);
        at += found ? 1 : 0;
        return found;
    }

    private boolean is(int index, char expected) {
        return isIn(index, expected, expected);
    }

    private boolean isIn(int index, char first, char last) {
        return index < text.length() && text.charAt(index) >= first && text.charAt(index) <= last;
    }

    private boolean isDigit(int index) {
        return isIn(index, '0', '9');
    }

    private boolean isSpace(int index) {
        return is(index, ' ') || isIn(index, '\t', '\r');
    }

    private boolean isPunctuation(int index) {
        return isIn(index, '!', '~') && !Character.isLetterOrDigit(text.charAt(index));
    }

    /** Appends a number that is not negative, with zeros before it up to a width. */
    public static StringBuilder pad(StringBuilder text, int number, int width) {
        for (int digits = 1, limit = 10; digits < width; digits++, limit *= 10) {
            if (number < limit) {
                text.append('0');
            }
        }
        return text.append(number);
    }
}
