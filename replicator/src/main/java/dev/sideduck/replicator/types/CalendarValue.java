package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Scratch space for a date and time as MySQL has them: separate fields, which need not make a real date. */
final class CalendarValue {
    static final long MICROS_PER_SECOND = 1_000_000;
    static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    static final int MAX_DIGITS = 6;

    /** DuckDB's {@code -infinity} as a timestamp. */
    static final long ZERO_TIMESTAMP = -Long.MAX_VALUE;

    private static final int[] MICROS_PER_UNIT = {1_000_000, 100_000, 10_000, 1000, 100, 10, 1};

    private int year;
    private int month;
    private int day;
    private long microOfDay;

    /** Reads the fraction that ends a temporal cell of the binlog: a byte for every two digits. */
    static long readFraction(ByteReader in, int digits) {
        int bytes = (digits + 1) / 2;
        return in.bigEndian(bytes) * MICROS_PER_UNIT[2 * bytes];
    }

    static long micros(long hour, long minute, long second, long fraction) {
        return (hour * 3600 + minute * 60 + second) * MICROS_PER_SECOND + fraction;
    }

    /** Microseconds of a time packed as hours, six bits of minutes and six of seconds. */
    static long microsOfPacked(long clock, long fraction) {
        return micros(clock >> 12, clock >> 6 & 63, clock & 63, fraction);
    }

    /** Microseconds of a time in the format from before MySQL 5.6: the decimal number HHMMSS. */
    static long microsOfDecimal(long clock) {
        return micros(clock / 10_000, clock / 100 % 100, clock % 100, 0);
    }

    static void writeClock(long micros, int digits, ByteSink out) {
        long seconds = micros / MICROS_PER_SECOND;
        out.putDigits(seconds / 3600, seconds >= 100 * 3600 ? 3 : 2);
        out.put(':');
        out.putDigits(seconds / 60 % 60, 2);
        out.put(':');
        out.putDigits(seconds % 60, 2);
        if (digits > 0) {
            out.put('.');
            out.putDigits(micros % MICROS_PER_SECOND / MICROS_PER_UNIT[digits], digits);
        }
    }

    void set(long newYear, long newMonth, long newDay, long newMicroOfDay) {
        year = (int) newYear;
        month = (int) newMonth;
        day = (int) newDay;
        microOfDay = newMicroOfDay;
    }

    /** From the packing of DATETIME and JSON: year times 13 plus month, five bits of day, seventeen of time. */
    void setPacked(long packed, long fraction) {
        long yearAndMonth = packed >> 22;
        set(yearAndMonth / 13, yearAndMonth % 13, packed >> 17 & 31, microsOfPacked(packed & 0x1ffff, fraction));
    }

    /** Reads a cell of the binary protocol, which leaves out trailing zero fields. */
    void readResult(ByteReader in) {
        int length = in.u8();
        if (length == 0) {
            set(0, 0, 0, 0);
        } else {
            set(
                    in.u16(),
                    in.u8(),
                    in.u8(),
                    length == 4 ? 0 : micros(in.u8(), in.u8(), in.u8(), length == 7 ? 0 : in.i32()));
        }
    }

    /** Reads a result's cell as a quoted literal. */
    String readLiteral(ByteReader in, int digits) {
        readResult(in);
        ByteSink text = new ByteSink();
        write(digits, text);
        return "'" + text + "'";
    }

    boolean isZero() {
        return (year | month | day | microOfDay) == 0;
    }

    // MySQL's year 0 has no leap day and DuckDB shows it as 1 BC, so it does not count as real.
    boolean isReal() {
        return year > 0
                && month > 0
                && day > 0
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    }

    long epochDay() {
        return LocalDate.of(year, month, day).toEpochDay();
    }

    long epochMicros() {
        return isZero() ? ZERO_TIMESTAMP : epochDay() * MICROS_PER_DAY + microOfDay;
    }

    /** Writes MySQL's text; with negative {@code digits}, the date alone. */
    void write(int digits, ByteSink out) {
        out.putDigits(year, 4);
        out.put('-');
        out.putDigits(month, 2);
        out.put('-');
        out.putDigits(day, 2);
        if (digits >= 0) {
            out.put(' ');
            writeClock(microOfDay, digits, out);
        }
    }
}
