package dev.sideduck.replicator.verify;

import java.util.List;
import java.util.stream.Stream;

/**
 * Rows in which a table's copy differs. Without a key, a changed row counts as one missing and one extra.
 *
 * @param missing in the source alone
 * @param extra in the copy alone
 * @param keys a few of the rows' keys. They are row data, so they stay out of logs and metrics
 */
public record Differences(long missing, long extra, long changed, List<String> keys) {
    static final int MOST_KEYS = 10;
    static final Differences NONE = new Differences(0, 0, 0, List.of());

    public long total() {
        return missing + extra + changed;
    }

    Differences plus(Differences more) {
        return new Differences(
                missing + more.missing,
                extra + more.extra,
                changed + more.changed,
                Stream.concat(keys.stream(), more.keys.stream())
                        .limit(MOST_KEYS)
                        .toList());
    }

    @Override
    public String toString() {
        return missing + " missing, " + extra + " extra and " + changed + " changed rows";
    }
}
