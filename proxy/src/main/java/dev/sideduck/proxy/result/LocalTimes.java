package dev.sideduck.proxy.result;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** Converts instants to local time. It looks up the zone's rules only when an instant is past a clock change. */
final class LocalTimes {
    private final ZoneRules rules;
    private long validFrom;
    private long validUntil;
    private long offsetMicros;

    LocalTimes(ZoneId zone) {
        this.rules = zone.getRules();
    }

    long toLocal(long epochMicros) {
        long second = Math.floorDiv(epochMicros, Clock.MICROS_PER_SECOND);
        if (second < validFrom || second >= validUntil) {
            Instant instant = Instant.ofEpochSecond(second);
            ZoneOffsetTransition previous = rules.previousTransition(instant.plusSeconds(1));
            ZoneOffsetTransition next = rules.nextTransition(instant);
            validFrom = previous == null ? Long.MIN_VALUE : previous.toEpochSecond();
            validUntil = next == null ? Long.MAX_VALUE : next.toEpochSecond();
            offsetMicros = rules.getOffset(instant).getTotalSeconds() * Clock.MICROS_PER_SECOND;
        }
        return epochMicros + offsetMicros;
    }
}
