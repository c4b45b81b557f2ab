package dev.sideduck.replicator.position;

import dev.sideduck.replicator.bytes.ByteSink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;

/** MySQL's GTID set: for each server and tag, sorted ranges that neither overlap nor touch. */
public record MySqlGtidSet(SortedMap<Origin, List<Range>> ranges) implements GtidSet {
    public static final MySqlGtidSet EMPTY =
            new MySqlGtidSet(new TreeMap<>(Comparator.comparing(Origin::uuid).thenComparing(Origin::tag)));

    /** Who numbered a transaction. The tag is empty for untagged ones. */
    public record Origin(String uuid, String tag) {}

    /** Transaction numbers, both ends included. */
    public record Range(long first, long last) {}

    public static MySqlGtidSet parse(String text) {
        MySqlGtidSet set = EMPTY;
        for (String entry : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            String[] parts = entry.strip().split(":", -1);
            Origin origin = new Origin(parts[0], "");
            for (int i = 1; i < parts.length; i++) {
                if (Character.isDigit(parts[i].charAt(0))) {
                    String[] ends = parts[i].split("-", -1);
                    set = set.with(origin, new Range(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])));
                } else {
                    origin = new Origin(parts[0], parts[i]);
                }
            }
        }
        return set;
    }

    public MySqlGtidSet with(Origin origin, Range added) {
        List<Range> merged = new ArrayList<>();
        long first = added.first();
        long last = added.last();
        int insertAt = 0;
        for (Range range : ranges.getOrDefault(origin, List.of())) {
            if (range.last() + 1 < added.first()) {
                merged.add(range);
                insertAt++;
            } else if (range.first() - 1 > added.last()) {
                merged.add(range);
            } else {
                first = Math.min(first, range.first());
                last = Math.max(last, range.last());
            }
        }
        merged.add(insertAt, new Range(first, last));
        SortedMap<Origin, List<Range>> copy = new TreeMap<>(ranges);
        copy.put(origin, merged);
        return new MySqlGtidSet(copy);
    }

    @Override
    public boolean isEmpty() {
        return ranges.isEmpty();
    }

    @Override
    public boolean containsAll(GtidSet other) {
        return other instanceof MySqlGtidSet set
                && set.ranges.entrySet().stream()
                        .allMatch(
                                entry -> entry.getValue().stream().allMatch(range -> contains(entry.getKey(), range)));
    }

    private boolean contains(Origin origin, Range wanted) {
        return ranges.getOrDefault(origin, List.of()).stream()
                .anyMatch(range -> range.first() <= wanted.first() && wanted.last() <= range.last());
    }

    /** The form that COM_BINLOG_DUMP_GTID takes. Servers before 8.3 know only the untagged one. */
    public byte[] encode() {
        boolean tagged =
                ranges.keySet().stream().anyMatch(origin -> !origin.tag().isEmpty());
        ByteSink out = new ByteSink();
        out.putInteger(tagged ? 1L << 56 | (long) ranges.size() << 8 | 1 : ranges.size(), 8);
        ranges.forEach((origin, list) -> {
            out.put(HexFormat.of().parseHex(origin.uuid().replace("-", "")));
            if (tagged) {
                out.put(origin.tag().length() << 1);
                out.put(origin.tag());
            }
            out.putInteger(list.size(), 8);
            for (Range range : list) {
                out.putInteger(range.first(), 8);
                out.putInteger(range.last() + 1, 8);
            }
        });
        return out.toArray();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        String uuid = "";
        for (var entry : ranges.entrySet()) {
            if (!entry.getKey().uuid().equals(uuid)) {
                uuid = entry.getKey().uuid();
                text.append(text.isEmpty() ? "" : ",").append(uuid);
            }
            if (!entry.getKey().tag().isEmpty()) {
                text.append(':').append(entry.getKey().tag());
            }
            for (Range range : entry.getValue()) {
                text.append(':').append(range.first());
                if (range.last() > range.first()) {
                    text.append('-').append(range.last());
                }
            }
        }
        return text.toString();
    }
}
