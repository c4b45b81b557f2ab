package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.ColumnType;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts literals in the usual notation to date and time types. */
final class TemporalConstants {
    private static final String ZERO_DATE = "0000-00-00";
    private static final String MIDNIGHT = "00:00:00";
    private static final String FRACTION = "(?:\\.(\\d{1,6}))?";
    private static final Pattern DATE_TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d:\\d\\d)" + FRACTION + ")?");
    private static final Pattern TIME = Pattern.compile("((?:-(?!00:00:00))?[1-8]?\\d\\d:\\d\\d:\\d\\d)" + FRACTION);
    private static final Pattern YEAR = Pattern.compile("0000|(19|20|21)\\d\\d");
    private static final DateTimeFormatter SHOWN = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private TemporalConstants() {}

    static Optional<String> convert(Literal literal, ColumnType type, LoggedSession session) {
        boolean zero =
                literal instanceof Literal.Numeral number && number.value().signum() == 0;
        String text = literal instanceof Literal.Chars chars ? chars.text() : "";
        if (type instanceof ColumnType.Year) {
            String year =
                    literal instanceof Literal.Numeral number ? number.value().toString() : text;
            return Optional.of(zero ? "0000" : year).filter(YEAR.asMatchPredicate());
        }
        if (type instanceof ColumnType.Time time) {
            Matcher parts = TIME.matcher(zero ? MIDNIGHT : text);
            return parts.matches()
                    ? withFraction(parts.group(1), parts.group(2), time.fractionDigits())
                    : Optional.empty();
        }
        Matcher parts = DATE_TIME.matcher(zero ? ZERO_DATE : text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String date = parts.group(1);
        String time = Objects.requireNonNullElse(parts.group(2), MIDNIGHT);
        if (type instanceof ColumnType.DateTime dateTime) {
            return withFraction(date + " " + time, parts.group(3), dateTime.fractionDigits());
        }
        if (type instanceof ColumnType.Timestamp timestamp) {
            return inUtc(date, time, session)
                    .flatMap(utc -> withFraction(utc, parts.group(3), timestamp.fractionDigits()));
        }
        return type instanceof ColumnType.Date && parts.group(3) == null ? Optional.of(date) : Optional.empty();
    }

    /** What CURRENT_TIMESTAMP gave in a column of this type, if the binlog tells. */
    static Optional<String> now(ColumnType type, LoggedSession session) {
        LoggedStatement.StartTime start = session.statement().startTime();
        int digits = ColumnResolver.fractionDigits(type);
        if (start == null || (digits > 0 && !start.hasFraction())) {
            return Optional.empty();
        }
        Optional<ZoneId> zone = type instanceof ColumnType.Timestamp
                ? Optional.of(ZoneOffset.UTC)
                : session.zone().filter(unused -> type instanceof ColumnType.DateTime);
        DateTimeFormatter shown = DateTimeFormatter.ofPattern(
                "uuuu-MM-dd HH:mm:ss" + (digits == 0 ? "" : "." + "S".repeat(digits)), Locale.ROOT);
        return zone.map(known -> shown.format(start.instant().atZone(known)));
    }

    private static Optional<String> inUtc(String date, String time, LoggedSession session) {
        if (date.equals(ZERO_DATE)) {
            return Optional.of(date + " " + time);
        }
        LocalDateTime local = LocalDateTime.parse(date + "T" + time);
        return session.zone()
                .map(zone -> zone.getRules().getValidOffsets(local))
                .filter(offsets -> offsets.size() == 1)
                .map(offsets -> SHOWN.format(local.atOffset(offsets.get(0)).withOffsetSameInstant(ZoneOffset.UTC)));
    }

    /** Servers and modes differ on whether surplus digits are rounded or cut. */
    private static Optional<String> withFraction(String whole, @Nullable String fraction, int digits) {
        String padded = Objects.requireNonNullElse(fraction, "") + "000000";
        return padded.substring(digits).matches("0*")
                ? Optional.of(digits == 0 ? whole : whole + "." + padded.substring(0, digits))
                : Optional.empty();
    }
}
