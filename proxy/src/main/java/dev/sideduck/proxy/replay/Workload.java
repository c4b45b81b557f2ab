package dev.sideduck.proxy.replay;

import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.proxy.statement.StatementShape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A log's statements, grouped by database and shape. When memory is short, the lightest shapes keep only their totals. */
final class Workload {
    static final int LONGEST_NAME = 64;
    private static final long MOST_CHARACTERS = 6 << 20;
    private static final long GROUP_OVERHEAD = 256;
    private static final Pattern STATEMENT = Pattern.compile(
            "(?i)\\(*(?:SELECT|WITH|TABLE|VALUES|INSERT|UPDATE|DELETE|REPLACE"
                    + "|LOAD|CREATE|ALTER|DROP|RENAME|TRUNCATE|GRANT|REVOKE|CALL|LOCK|UNLOCK|OPTIMIZE|REPAIR|ANALYZE|CHECK|CHECKSUM"
                    + "|IMPORT|INSTALL|UNINSTALL|FLUSH|PURGE|SET|USE|SHOW|DESC|DESCRIBE|EXPLAIN|BEGIN|START|STOP|COMMIT|ROLLBACK"
                    + "|SAVEPOINT|RELEASE|KILL|DO|XA|PREPARE|EXECUTE|DEALLOCATE|HANDLER|HELP|RESET|CHANGE|SHUTDOWN|BINLOG|SIGNAL|GET)\\b");
    private static final Comparator<Group> HEAVIEST_FIRST = Comparator.comparingDouble(Group::seconds)
            .thenComparingLong(Group::calls)
            .reversed()
            .thenComparing(group -> group.shape().text());

    private final Syntax syntax;
    private final @Nullable String defaultDatabase;
    private final int examples;
    private final Map<Name, Group> groups = new HashMap<>();
    private long characters;
    private long unreadableLines;
    private long unlistedCalls;
    private double unlistedSeconds;
    private boolean timed;

    private record Name(@Nullable String database, String shape) {}

    /** The statements of one shape. Its first example is the slowest, and the rest are a sample of the distinct ones. */
    static final class Group {
        private static final Comparator<Sample> BY_HASH =
                Comparator.comparingInt(sample -> Integer.reverse(sample.sql().hashCode() * 0x9E3779B9));

        private final StatementShape shape;
        private final List<Sample> examples = new ArrayList<>();
        private long calls;
        private double seconds;
        private double slowest;

        private Group(StatementShape shape) {
            this.shape = shape;
        }

        private void offer(Sample sample, double time, int most) {
            if (examples.isEmpty()) {
                examples.add(sample);
            } else if (!sample.whole() || examples.contains(sample)) {
                slowest = Math.max(slowest, sample.whole() ? time : 0);
                return;
            } else if (!examples.get(0).whole()) {
                examples.set(0, sample);
            } else {
                examples.add(time > slowest ? 0 : 1, sample);
                examples.subList(1, examples.size()).sort(BY_HASH);
                examples.subList(Math.min(most, examples.size()), examples.size())
                        .clear();
            }
            slowest = Math.max(slowest, sample.whole() ? time : 0);
        }

        private long characters() {
            long sum = GROUP_OVERHEAD + shape.text().length();
            for (Sample example : examples) {
                sum += example.sql().length();
            }
            return sum;
        }

        StatementShape shape() {
            return shape;
        }

        List<Sample> examples() {
            return examples;
        }

        long calls() {
            return calls;
        }

        /** Zero if the log has no times. */
        double seconds() {
            return seconds;
        }
    }

    Workload(Syntax syntax, @Nullable String defaultDatabase, int examples) {
        this.syntax = syntax;
        this.defaultDatabase = defaultDatabase;
        this.examples = examples;
    }

    /** {@code seconds} is for all the calls together, and NaN if the log has no times. */
    void add(Sample logged, long calls, double seconds) {
        StatementShape shape = StatementShape.of(logged.sql(), syntax);
        if (shape.text().isEmpty()) {
            return;
        }
        String database = logged.database() == null ? defaultDatabase : logged.database();
        if (!STATEMENT.matcher(shape.text()).lookingAt() || (database != null && database.length() > LONGEST_NAME)) {
            unreadable(logged.sql().lines().count());
            return;
        }
        double time = Double.isNaN(seconds) ? 0 : seconds;
        timed |= !Double.isNaN(seconds);
        Group group = groups.computeIfAbsent(new Name(database, shape.id()), name -> new Group(shape));
        characters -= group.examples.isEmpty() ? 0 : group.characters();
        group.calls += calls;
        group.seconds += time;
        group.offer(new Sample(logged.sql(), database, logged.whole()), time / Math.max(1, calls), examples);
        characters += group.characters();
        if (characters > MOST_CHARACTERS) {
            dropLightest();
        }
    }

    /** Frees half of the memory, so that the sorting is rare. */
    private void dropLightest() {
        List<Group> heaviestFirst = groups();
        groups.clear();
        characters = 0;
        for (Group group : heaviestFirst) {
            if (group.characters() > PendingText.LONGEST) {
                group.examples.subList(1, group.examples.size()).clear();
            }
            if (characters + group.characters() <= MOST_CHARACTERS / 2) {
                characters += group.characters();
                groups.put(new Name(group.examples.get(0).database(), group.shape.id()), group);
            } else {
                addUnlisted(group.calls, group.seconds);
            }
        }
    }

    void addUnlisted(long calls, double seconds) {
        unlistedCalls += calls;
        unlistedSeconds += seconds;
    }

    void unreadable(long lines) {
        unreadableLines += lines;
    }

    Syntax syntax() {
        return syntax;
    }

    /** Heaviest first: by time, and else by calls. */
    List<Group> groups() {
        return groups.values().stream().sorted(HEAVIEST_FIRST).toList();
    }

    long unreadableLines() {
        return unreadableLines;
    }

    long unlistedCalls() {
        return unlistedCalls;
    }

    double unlistedSeconds() {
        return unlistedSeconds;
    }

    boolean timed() {
        return timed;
    }
}
