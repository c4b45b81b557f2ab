package dev.sideduck.replicator;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How to replicate the tables that match a pattern.
 *
 * @param pattern {@code database.table}, in which {@code *} stands for any text
 * @param cursor the column that grows with each change, in cursor mode
 * @param every the time between polls; null for the mode's default
 * @param fullEvery the time between full copies in cursor mode; null for a day
 * @param history whether each change is also appended to {@code <table>__history}, in binlog mode
 * @param orderBy the columns by which the stored rows are kept sorted
 * @param lake whether the tables are published, once a lake is set
 */
public record TableRule(
        String pattern,
        Mode mode,
        List<String> excludedColumns,
        @Nullable String cursor,
        @Nullable Duration every,
        @Nullable Duration fullEvery,
        boolean history,
        List<String> orderBy,
        boolean lake) {
    /** How a table is kept up to date. */
    public enum Mode {
        BINLOG,
        CURSOR,
        FULL,
        OFF
    }

    /** A rule that leaves the rows in the order of the key. */
    public TableRule(
            String pattern,
            Mode mode,
            List<String> excludedColumns,
            @Nullable String cursor,
            @Nullable Duration every,
            @Nullable Duration fullEvery,
            boolean history) {
        this(pattern, mode, excludedColumns, cursor, every, fullEvery, history, List.of(), true);
    }

    /** A rule with the mode's defaults. */
    public TableRule(String pattern, Mode mode, List<String> excludedColumns) {
        this(pattern, mode, excludedColumns, null, null, null, false);
    }

    public static boolean needsBinlog(List<TableRule> rules) {
        return rules.isEmpty() || rules.stream().anyMatch(rule -> rule.mode() == Mode.BINLOG);
    }

    public Duration pollInterval() {
        return Objects.requireNonNullElse(every, mode == Mode.CURSOR ? Duration.ofSeconds(30) : Duration.ofHours(1));
    }

    public Duration fullCopyInterval() {
        return Objects.requireNonNullElse(fullEvery, Duration.ofDays(1));
    }
}
