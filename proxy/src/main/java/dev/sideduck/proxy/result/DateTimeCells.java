package dev.sideduck.proxy.result;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.text.DateFields;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;

/** DATE, DATETIME and TIMESTAMP, whether stored as such or as text. */
final class DateTimeCells extends CellWriter {
    /** DuckDB's {@code -infinity}, which stands for the zero date. */
    private static final int ZERO_DATE = -Integer.MAX_VALUE;

    private static final long ZERO_TIMESTAMP = -Long.MAX_VALUE;
    private static final String ZERO_TEXT = "0000-00-00 00:00:00.000000";

    private final FieldVector vector;
    private final ByteBuffer data;
    private final boolean withTime;
    private final int fractionDigits;
    private final ZoneRules zone;

    // The cell that was loaded last.
    private int year;
    private int month;
    private int day;
    private long microsOfDay;

    // Neighbouring rows are often of the same day.
    private long lastEpochDay;
    private LocalDate lastDate = LocalDate.EPOCH;

    DateTimeCells(FieldVector vector, boolean withTime, int fractionDigits, ZoneId zone) {
        super(vector);
        this.vector = vector;
        this.data = view(vector.getDataBuffer());
        this.withTime = withTime;
        this.fractionDigits = fractionDigits;
        this.zone = zone.getRules();
    }

    @Override
    void text(int row, Bytes out) {
        load(row);
        out.twoDigits(year / 100).threePairs(year % 100, month, day, '-');
        if (withTime) {
            Clock.text(microsOfDay, fractionDigits, out.add(' '));
        }
    }

    @Override
    void binary(int row, Bytes out) {
        load(row);
        int start = out.openLength();
        boolean hasTime = withTime && microsOfDay != 0;
        if (hasTime || (year | month | day) != 0) {
            out.littleEndian(year, Short.BYTES).add(month).add(day);
        }
        if (hasTime) {
            Clock.binary(microsOfDay, out);
        }
        out.closeLength(start);
    }

    private void load(int row) {
        year = month = day = 0;
        microsOfDay = 0;
        if (vector instanceof DateDayVector) {
            int days = data.getInt(row * Integer.BYTES);
            if (days != ZERO_DATE) {
                loadDate(days);
            }
        } else if (vector instanceof VarCharVector text) {
            loadText(new String(text.get(row), StandardCharsets.US_ASCII));
        } else {
            long micros = data.getLong(row * Long.BYTES);
            if (micros != ZERO_TIMESTAMP) {
                Instant instant = Instant.ofEpochSecond(Math.floorDiv(micros, Clock.MICROS_PER_SECOND));
                long local = micros + zone.getOffset(instant).getTotalSeconds() * Clock.MICROS_PER_SECOND;
                long epochDay = Math.floorDiv(local, DateFields.MICROS_PER_DAY);
                loadDate(epochDay);
                microsOfDay = local - epochDay * DateFields.MICROS_PER_DAY;
            }
        }
    }

    private void loadDate(long epochDay) {
        if (epochDay != lastEpochDay) {
            lastDate = LocalDate.ofEpochDay(epochDay);
            lastEpochDay = epochDay;
        }
        LocalDate date = lastDate;
        year = date.getYear();
        month = date.getMonthValue();
        day = date.getDayOfMonth();
        if (year < 0 || year > 9999) {
            throw QueryException.notSupported("the date " + date);
        }
    }

    private void loadText(String shown) {
        String text = shown + ZERO_TEXT.substring(shown.length());
        year = field(text, 0, 4);
        month = field(text, 5, 7);
        day = field(text, 8, 10);
        long seconds = field(text, 11, 13) * 3600L + field(text, 14, 16) * 60L + field(text, 17, 19);
        microsOfDay = seconds * Clock.MICROS_PER_SECOND + field(text, 20, 26);
    }

    private static int field(String text, int start, int end) {
        return Integer.parseInt(text, start, end, 10);
    }
}
