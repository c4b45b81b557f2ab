package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.text.DateFields;
import dev.sideduck.replicator.DuckSql;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A time zone's offsets over the range of Unix time, in a form that is quick to search. All times are microseconds. */
public final class ZoneOffsets {
    private static final long MILLION = 1_000_000;

    /** Rules that go on for ever stand in for zone tables, which list changes up to here. */
    private static final long END_OF_TABLES = (Integer.MAX_VALUE + 1L) * MILLION;

    /** The source is asked for changes up to the end of this year, 2099. */
    private static final long LAST_YEAR_ASKED = 4_070_908_800L * MILLION;

    private static final Map<String, ZoneOffsets> BY_ID = new ConcurrentHashMap<>();

    static final JavaFunction TO_LOCAL = JavaFunction.of(
                    "to_local", BIGINT, List.of(BIGINT, VARCHAR), in -> zone(in).toLocal(in.integer(0)))
            .streaming();
    static final JavaFunction TO_INSTANT = JavaFunction.of(
                    "to_instant", BIGINT, List.of(BIGINT, VARCHAR), in -> zone(in).toInstant(in.integer(0)))
            .streaming();

    /** The instant of each change, and the offset before each and after the last. */
    private final long[] changes;

    private final long[] offsets;
    private final long knownUntil;

    private ZoneOffsets(ZoneRules rules) {
        boolean endless = !rules.getTransitionRules().isEmpty();
        Instant start = Instant.EPOCH.minus(Duration.ofDays(2));
        List<ZoneOffsetTransition> all = Stream.iterate(
                        rules.nextTransition(start),
                        change -> change != null && (!endless || change.toEpochSecond() * MILLION < END_OF_TABLES),
                        change -> rules.nextTransition(change.getInstant()))
                .toList();
        changes = all.stream()
                .mapToLong(change -> change.toEpochSecond() * MILLION)
                .toArray();
        offsets = Stream.concat(
                        Stream.of(rules.getOffset(start)), all.stream().map(ZoneOffsetTransition::getOffsetAfter))
                .mapToLong(offset -> offset.getTotalSeconds() * MILLION)
                .toArray();
        knownUntil = endless
                ? END_OF_TABLES
                : changes.length > 0 && changes[changes.length - 1] > LAST_YEAR_ASKED
                        ? LAST_YEAR_ASKED
                        : Long.MAX_VALUE;
    }

    public static ZoneOffsets of(ZoneId zone) {
        return BY_ID.computeIfAbsent(zone.getId(), id -> new ZoneOffsets(zone.getRules()));
    }

    private static ZoneOffsets zone(Arguments in) {
        return in.parsed(1, ZoneOffsets.class, id -> of(ZoneId.of(id)));
    }

    /** The SQL of {@link #toLocal(long)}. */
    public static String toLocal(String instant, ZoneId zone) {
        return zone.getRules().isFixedOffset()
                ? Sql.infix(instant, "+", of(zone).offsets[0])
                : TO_LOCAL.call(instant, DuckSql.string(zone.getId()));
    }

    public long toLocal(long instant) {
        return instant + offsets[period(instant)];
    }

    /** The SQL of {@link #toInstant(long)}. */
    public static String toInstant(String local, ZoneId zone) {
        return zone.getRules().isFixedOffset()
                ? Sql.infix(local, "-", of(zone).offsets[0])
                : TO_INSTANT.call(local, DuckSql.string(zone.getId()));
    }

    /** A time that the clocks skip counts as the moment they jump, and one that they repeat as its first. */
    public long toInstant(long local) {
        int period = period(local - DateFields.MICROS_PER_DAY);
        while (period < changes.length && local - offsets[period] >= changes[period]) {
            period++;
        }
        long instant = local - offsets[period];
        return period > 0 && instant < changes[period - 1]
                ? changes[period - 1] + Math.floorMod(local, MILLION)
                : instant;
    }

    private int period(long instant) {
        // Past the year 3001 MySQL converts nothing, so any offset will do.
        if (instant >= knownUntil && instant < 32_537_000_000L * MILLION) {
            throw QueryException.notSupported("so late a time in a zone with daylight saving time");
        }
        int found = Arrays.binarySearch(changes, instant);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
