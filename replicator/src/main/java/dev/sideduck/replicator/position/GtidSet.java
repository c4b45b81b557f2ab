package dev.sideduck.replicator.position;

import com.github.shyiko.mysql.binlog.GtidSet.Interval;
import com.github.shyiko.mysql.binlog.GtidSet.UUIDSet;
import com.github.shyiko.mysql.binlog.MariadbGtidSet;
import com.github.shyiko.mysql.binlog.MariadbGtidSet.MariaGtid;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The transactions applied so far, by their global ids. It keeps a set of the binlog library from changing, since every
 * position holds one.
 *
 * @see <a href="https://dev.mysql.com/doc/refman/8.4/en/replication-gtids-concepts.html">MySQL's GTIDs</a>
 * @see <a href="https://mariadb.com/kb/en/gtid/">MariaDB's GTIDs</a>
 */
public final class GtidSet {
    private static final Pattern RANGE_OF_ONE = Pattern.compile("(:(\\d+))-\\2\\b");

    private final com.github.shyiko.mysql.binlog.GtidSet set;

    private GtidSet(com.github.shyiko.mysql.binlog.GtidSet set) {
        this.set = set;
    }

    public static GtidSet parse(boolean mariaDb, String text) {
        return new GtidSet(mariaDb ? new Domains(text) : new com.github.shyiko.mysql.binlog.GtidSet(text));
    }

    /** Adds MySQL's transactions from one number to another. The tag is empty for untagged ones. */
    public GtidSet with(UUID server, String tag, long first, long last) {
        var copy = new com.github.shyiko.mysql.binlog.GtidSet("");
        List<Interval> intervals = new ArrayList<>();
        for (UUIDSet ours : set.getUUIDSets()) {
            copy.putUUIDSet(ours);
            if (ours.getServerId().equals(server) && tag.equals(ours.getTag() == null ? "" : ours.getTag())) {
                for (Interval interval : ours.getIntervals()) {
                    // The library joins neighbours in place, and misses some of those that a new interval covers.
                    if (interval.getStart() < first || interval.getEnd() > last) {
                        intervals.add(new Interval(interval.getStart(), interval.getEnd()));
                    }
                }
            }
        }
        intervals.add(new Interval(first, last));
        copy.putUUIDSet(new UUIDSet(server, tag, intervals));
        return new GtidSet(copy);
    }

    /** Makes a transaction of MariaDB the last of its domain. */
    public GtidSet with(MariaGtid gtid) {
        return new GtidSet(((Domains) set).with(gtid));
    }

    public boolean isEmpty() {
        return set instanceof Domains domains
                ? domains.isEmpty()
                : set.getUUIDSets().isEmpty();
    }

    /** On MariaDB this compares only the numbers in each domain, whichever server gave them. */
    public boolean containsAll(GtidSet other) {
        return set instanceof Domains domains ? domains.reaches(other.set) : other.isWithin(this);
    }

    /** On MariaDB the other set has to list the last transaction of each server, as {@code gtid_binlog_state} does. */
    public boolean isWithin(GtidSet other) {
        return set.getClass() == other.set.getClass() && set.isContainedWithin(other.set);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GtidSet that && set.getClass() == that.set.getClass() && set.equals(that.set);
    }

    @Override
    public int hashCode() {
        return set.hashCode();
    }

    /** In the server's own notation. */
    @Override
    public String toString() {
        return Stream.of(RANGE_OF_ONE.matcher(set.toString()).replaceAll("$1").split(",", -1))
                .sorted()
                .collect(Collectors.joining(","));
    }

    /** The library's set shows its domains only to subclasses. */
    private static final class Domains extends MariadbGtidSet {
        Domains(String text) {
            super(text);
        }

        Domains with(MariaGtid gtid) {
            Domains copy = new Domains("");
            for (MariaGtid last : positionMap.values()) {
                if (last.getDomainId() != gtid.getDomainId()) {
                    copy.add(last);
                }
            }
            copy.add(gtid);
            return copy;
        }

        boolean isEmpty() {
            return positionMap.isEmpty();
        }

        boolean reaches(Object other) {
            return other instanceof Domains that
                    && that.positionMap.values().stream().allMatch(theirs -> {
                        MariaGtid ours = positionMap.get(theirs.getDomainId());
                        return ours != null && ours.getSequence() >= theirs.getSequence();
                    });
        }
    }
}
