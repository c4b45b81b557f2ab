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

    /** MySQL's zone tables list changes up to here. What follows depends on how they were made. */
    private static final long END_OF_TABLES = (Integer.MAX_VALUE + 1L) * MILLION;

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
    private final boolean keepsChanging;

    private ZoneOffsets(ZoneRules rules) {
        Instant start = Instant.EPOCH.minus(Duration.ofDays(2));
        List<ZoneOffsetTransition> all = Stream.iterate(
                        rules.nextTransition(start),
                        change -> change != null && change.toEpochSecond() * MILLION < END_OF_TABLES,
                        change -> rules.nextTransition(change.getInstant()))
                .toList();
        changes = all.stream()
                .mapToLong(change -> change.toEpochSecond() * MILLION)
                .toArray();
        offsets = Stream.concat(
                        Stream.of(rules.getOffset(start)), all.stream().map(ZoneOffsetTransition::getOffsetAfter))
                .mapToLong(offset -> offset.getTotalSeconds() * MILLION)
                .toArray();
        keepsChanging = rules.nextTransition(Instant.ofEpochSecond(END_OF_TABLES / MILLION)) != null;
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
        if (keepsChanging && instant >= END_OF_TABLES && instant < 32_537_000_000L * MILLION) {
            throw QueryException.notSupported("a time after 2037 in a named time zone");
        }
        int found = Arrays.binarySearch(changes, instant);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
