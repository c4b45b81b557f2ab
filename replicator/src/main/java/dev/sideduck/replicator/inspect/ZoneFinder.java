package dev.sideduck.replicator.inspect;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Names the server's time zone for Java. For SYSTEM the server tells only an abbreviation, which many zones share, so
 * the zone is recognised by its offsets: first across the years, then around each candidate's clock changes.
 */
final class ZoneFinder {
    /** Starts the ids that {@link ZoneProbe} makes up, which last only as long as the process. */
    static final String PROBED = "Source/";

    private static final Instant FIRST = Instant.parse("1970-01-15T00:00:00Z");
    private static final Instant LAST = Instant.parse("2037-12-31T00:00:00Z");
    private static final long QUARTER_SECONDS = 7_889_238;

    private ZoneFinder() {}

    static ZoneId find(Connection connection, String setting) throws SQLException {
        if (setting.matches("[+-]\\d\\d:\\d\\d") || ZoneId.getAvailableZoneIds().contains(setting)) {
            return ZoneId.of(setting);
        }
        List<Instant> quarters = Stream.iterate(FIRST, LAST::isAfter, at -> at.plusSeconds(QUARTER_SECONDS))
                .toList();
        Map<Instant, Integer> offsets = offsets(connection, quarters);
        Set<Integer> distinct = Set.copyOf(offsets.values());
        if (distinct.size() == 1) {
            int seconds = distinct.iterator().next();
            return seconds == 0 ? ZoneId.of("UTC") : ZoneOffset.ofTotalSeconds(seconds);
        }
        List<ZoneId> candidates = closest(regions(), offsets);
        offsets.putAll(offsets(connection, aroundTransitions(candidates)));
        return closest(candidates, offsets).get(0);
    }

    /** Names such as Europe/Paris come before aliases such as CET. */
    private static List<ZoneId> regions() {
        return ZoneId.getAvailableZoneIds().stream()
                .filter(id -> !id.startsWith(PROBED))
                .sorted(Comparator.comparing((String id) -> !id.contains("/")).thenComparing(id -> id))
                .map(ZoneId::of)
                .toList();
    }

    /** Not all offsets need match, as the server and the JVM may have different editions of the zone data. */
    private static List<ZoneId> closest(List<ZoneId> zones, Map<Instant, Integer> offsets) {
        List<ZoneId> best = new ArrayList<>();
        long mostMatches = 0;
        for (ZoneId zone : zones) {
            ZoneRules rules = zone.getRules();
            long matches = offsets.entrySet().stream()
                    .filter(probe -> rules.getOffset(probe.getKey()).getTotalSeconds() == probe.getValue())
                    .count();
            if (matches > mostMatches) {
                mostMatches = matches;
                best.clear();
            }
            if (matches == mostMatches) {
                best.add(zone);
            }
        }
        return best;
    }

    static List<Instant> aroundTransitions(List<ZoneId> zones) {
        Set<Instant> instants = new TreeSet<>(Set.of(FIRST));
        for (ZoneId zone : zones) {
            ZoneOffsetTransition next = zone.getRules().nextTransition(FIRST);
            while (next != null && next.getInstant().isBefore(LAST)) {
                instants.add(next.getInstant());
                instants.add(next.getInstant().minusSeconds(1));
                next = zone.getRules().nextTransition(next.getInstant());
            }
        }
        return List.copyOf(instants);
    }

    private static Map<Instant, Integer> offsets(Connection connection, List<Instant> instants) throws SQLException {
        String sql = instants.stream()
                .map(at -> "TIMESTAMPDIFF(SECOND, '%1$s', CONVERT_TZ('%1$s', '+00:00', @@global.time_zone))"
                        .formatted(LocalDateTime.ofInstant(at, ZoneOffset.UTC)))
                .collect(joining(", ", "SELECT CONCAT_WS(',', ", ") AS offsets"));
        Map<Instant, Integer> offsets = new HashMap<>();
        SourceQuery.forEachRow(connection, sql, row -> {
            String[] seconds = row.getString(1).split(",", -1);
            for (int i = 0; i < seconds.length; i++) {
                offsets.put(instants.get(i), Integer.parseInt(seconds[i]));
            }
        });
        return offsets;
    }
}
