package dev.sideduck.replicator.position;

import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** MariaDB's GTID position: the last transaction of each replication domain. */
public record MariaDbGtidSet(SortedMap<Long, Last> domains) implements GtidSet {
    /** A transaction within its domain. */
    public record Last(long serverId, long sequence) {}

    public static MariaDbGtidSet parse(String text) {
        MariaDbGtidSet set = new MariaDbGtidSet(new TreeMap<>());
        for (String gtid : text.split(",", -1)) {
            if (!gtid.isBlank()) {
                String[] parts = gtid.strip().split("-", -1);
                set = set.with(
                        Long.parseLong(parts[0]), new Last(Long.parseLong(parts[1]), Long.parseUnsignedLong(parts[2])));
            }
        }
        return set;
    }

    public MariaDbGtidSet with(long domain, Last last) {
        SortedMap<Long, Last> copy = new TreeMap<>(domains);
        copy.put(domain, last);
        return new MariaDbGtidSet(copy);
    }

    @Override
    public boolean isEmpty() {
        return domains.isEmpty();
    }

    @Override
    public boolean containsAll(GtidSet other) {
        return other instanceof MariaDbGtidSet set
                && set.domains.entrySet().stream().allMatch(entry -> {
                    Last ours = domains.get(entry.getKey());
                    return ours != null
                            && Long.compareUnsigned(
                                            ours.sequence(), entry.getValue().sequence())
                                    >= 0;
                });
    }

    @Override
    public String toString() {
        return domains.entrySet().stream()
                .map(entry -> entry.getKey() + "-" + entry.getValue().serverId() + "-"
                        + Long.toUnsignedString(entry.getValue().sequence()))
                .collect(Collectors.joining(","));
    }
}
