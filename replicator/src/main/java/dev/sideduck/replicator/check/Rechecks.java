package dev.sideduck.replicator.check;

import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.source.SourceConnections;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the checks again while replication goes on. They open connections and list every table, so they run only when
 * the account's grants or the binlog's format change, and otherwise seldom. One thread calls {@link #poll}.
 */
public final class Rechecks {

    private static final Duration FIRST = Duration.ofSeconds(5);
    private static final Duration WHILE_FAILING = Duration.ofSeconds(15);
    private static final Duration WHILE_PASSING = Duration.ofMinutes(10);

    private final ReplicatorConfig config;
    private @Nullable List<?> settings;
    private volatile long dueNanos = System.nanoTime() + FIRST.toNanos();
    private volatile boolean running;
    private volatile @Nullable String problem;

    public Rechecks(ReplicatorConfig config) {
        this.config = config;
    }

    /** The first failure of the latest round, with its remedy. */
    public @Nullable String problem() {
        return problem;
    }

    /** Starts a round in the background if one is due. Returns whether the grants or the format have changed. */
    public boolean poll(Connection connection) throws SQLException {
        if (running) {
            return false;
        }
        List<?> now = readSettings(connection);
        boolean changed = settings != null && !settings.equals(now);
        if (changed || System.nanoTime() - dueNanos >= 0) {
            running = true;
            Thread thread = new Thread(this::run, "sideduck-checks");
            thread.setDaemon(true);
            thread.start();
        }
        settings = now;
        return changed;
    }

    private static List<?> readSettings(Connection connection) throws SQLException {
        try {
            return List.of(
                    Queries.rows(connection, "SHOW GRANTS"),
                    Queries.value(connection, "SELECT @@global.binlog_format"));
        } catch (SQLException e) {
            if (SourceConnections.isConnectionFailure(e)) {
                throw e;
            }
            // The account was dropped, which leaves its connections open.
            return List.of(e.getErrorCode());
        }
    }

    private void run() {
        try {
            List<Finding> findings = Preflight.run(config);
            String found = findings.stream()
                    .filter(finding -> finding.status() == Finding.Status.FAILURE)
                    .map(Finding::asProblem)
                    .findFirst()
                    .orElse(null);

            problem = found;
            boolean passed = found == null
                    && findings.stream().noneMatch(finding -> finding.status() == Finding.Status.UNREACHABLE);
            dueNanos = System.nanoTime() + (passed ? WHILE_PASSING : WHILE_FAILING).toNanos();
        } finally {
            running = false;
        }
    }
}
