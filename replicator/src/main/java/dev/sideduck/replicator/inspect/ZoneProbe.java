package dev.sideduck.replicator.inspect;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Learns a zone's offsets from CONVERT_TZ, as the account need not be allowed to read the zone tables. Java's rules only
 * suggest where to look for changes; any other is found by narrowing down.
 */
final class ZoneProbe {
    private static final long DAY = 86_400;
    private static final long END_OF_32_BITS = 1L << 31;
    private static final long YEAR_2100 = 4_102_444_800L;
    private static final int SPLITS = 32;
    private static final int MOST_AT_ONCE = 5000;
    private static final String DIGITS = IntStream.range(1, 10)
            .mapToObj(digit -> " UNION ALL SELECT " + digit)
            .collect(Collectors.joining("", "(SELECT 0 AS n", ")"));

    /** The instants come as one text, ten digits each. Those past the server's range of Unix time are left out. */
    private static final String OFFSETS = """
            SELECT TIMESTAMPDIFF(SECOND, '1970-01-01', t), TIMESTAMPDIFF(SECOND, t, CONVERT_TZ(t, '+00:00', ?))
            FROM (SELECT TIMESTAMP '1970-01-01 00:00:00' + INTERVAL CAST(SUBSTRING(_latin1'{instants}', 1 + 10 * i, 10) AS SIGNED) SECOND AS t
              FROM (SELECT a.n * 1000 + b.n * 100 + c.n * 10 + d.n AS i FROM {digits} a, {digits} b, {digits} c, {digits} d) numbers WHERE i < {count}) times
            WHERE CONVERT_TZ(t, '+00:00', '+01:00') <> t""";

    private final Connection connection;
    private final String name;
    private final NavigableMap<Long, Integer> offsets = new TreeMap<>();

    private ZoneProbe(Connection connection, String name) {
        this.connection = connection;
        this.name = name;
    }

    static Optional<ZoneId> find(Connection connection, String name) throws SQLException {
        List<Object> known = new ArrayList<>();
        SourceQuery.forEachRow(
                connection,
                "SELECT 1 FROM DUAL WHERE CONVERT_TZ('2020-01-01 00:00:00', '+00:00', ?) IS NOT NULL",
                List.of(name),
                row -> known.add(name));
        return known.isEmpty() ? Optional.empty() : Optional.of(new ZoneProbe(connection, name).learn());
    }

    private ZoneId learn() throws SQLException {
        List<ZoneOffsetTransition> changes = new ArrayList<>();
        for (List<Long> open = firstInstants(); !open.isEmpty(); ) {
            for (int from = 0; from < open.size(); from += MOST_AT_ONCE) {
                ask(open.subList(from, Math.min(open.size(), from + MOST_AT_ONCE)));
            }
            open = new ArrayList<>();
            changes.clear();
            Map.Entry<Long, Integer> before = offsets.firstEntry();
            for (Map.Entry<Long, Integer> after : offsets.entrySet()) {
                long gap = after.getKey() - before.getKey();
                if (gap == 1 && !after.getValue().equals(before.getValue())) {
                    ZoneOffset old = ZoneOffset.ofTotalSeconds(before.getValue());
                    changes.add(ZoneOffsetTransition.of(
                            LocalDateTime.ofEpochSecond(after.getKey(), 0, old),
                            old,
                            ZoneOffset.ofTotalSeconds(after.getValue())));
                } else if (!after.getValue().equals(before.getValue())) {
                    long step = Math.max(1, gap / SPLITS);
                    for (long at = before.getKey() + step; at < after.getKey(); at += step) {
                        open.add(at);
                    }
                }
                before = after;
            }
        }
        return ProbedRules.register(
                ZoneOffset.ofTotalSeconds(offsets.firstEntry().getValue()), changes);
    }

    private List<Long> firstInstants() {
        List<Long> instants = new ArrayList<>();
        for (long at = 1; at < YEAR_2100; at += (at < END_OF_32_BITS ? 14 : 91) * DAY) {
            instants.add(at);
        }
        ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .flatMap(id -> ZoneFinder.aroundTransitions(List.of(ZoneId.of(id))).stream())
                .forEach(at -> instants.add(at.getEpochSecond()));
        return instants;
    }

    private void ask(List<Long> instants) throws SQLException {
        String digits = instants.stream()
                .map(at -> Long.toString(10_000_000_000L + at).substring(1))
                .collect(Collectors.joining());
        SourceQuery.forEachRow(
                connection,
                OFFSETS.replace("{instants}", digits)
                        .replace("{digits}", DIGITS)
                        .replace("{count}", Integer.toString(instants.size())),
                List.of(name),
                row -> offsets.put(row.getLong(1), row.getInt(2)));
    }

    /** Gives rules an id, so that they can go wherever a {@link ZoneId} does. */
    private static final class ProbedRules extends ZoneRulesProvider {
        private static final Map<ZoneRules, ZoneId> REGISTERED = new ConcurrentHashMap<>();
        private static final AtomicInteger IDS = new AtomicInteger();

        private final String id = ZoneFinder.PROBED + IDS.incrementAndGet();
        private final ZoneRules rules;

        private ProbedRules(ZoneRules rules) {
            this.rules = rules;
        }

        static ZoneId register(ZoneOffset first, List<ZoneOffsetTransition> changes) {
            return changes.isEmpty()
                    ? first
                    : REGISTERED.computeIfAbsent(ZoneRules.of(first, first, List.of(), changes, List.of()), rules -> {
                        ProbedRules provider = new ProbedRules(rules);
                        registerProvider(provider);
                        return ZoneId.of(provider.id);
                    });
        }

        @Override
        protected Set<String> provideZoneIds() {
            return Set.of(id);
        }

        @Override
        protected ZoneRules provideRules(String zoneId, boolean forCaching) {
            return rules;
        }

        @Override
        protected NavigableMap<String, ZoneRules> provideVersions(String zoneId) {
            return new TreeMap<>(Map.of(id, rules));
        }
    }
}
