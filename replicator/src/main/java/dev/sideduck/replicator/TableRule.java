package dev.sideduck.replicator;

import java.util.List;

/**
 * How to replicate the tables that match a pattern.
 *
 * @param pattern {@code database.table}, in which {@code *} stands for any text
 */
public record TableRule(String pattern, Mode mode, List<String> excludedColumns) {
    /** How a table is kept up to date. */
    public enum Mode {
        BINLOG,
        OFF
    }
}
