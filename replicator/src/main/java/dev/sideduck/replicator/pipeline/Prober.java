package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.view.Freshness;
import dev.sideduck.replicator.view.SteadyClock;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps asking the source where its binlog ends. Once the copy has passed an answer, it holds all that the source held
 * at the question. Its connection is also the one that notices a silent source.
 */
final class Prober {
    private static final Logger log = LoggerFactory.getLogger(Prober.class);
    private static final Duration INTERVAL = Duration.ofMillis(250);
    /** A replica has to be asked again and again until it has caught up with a reader. */
    private static final Duration REPLICA_INTERVAL = Duration.ofMillis(25);

    private static final Duration SETTINGS_INTERVAL = Duration.ofSeconds(1);
    private static final String SETTINGS =
            "@@global.time_zone, @@global.sql_mode, @@global.div_precision_increment, @@global.group_concat_max_len, @@global.default_week_format, @@global.lc_time_names";

    private final BinlogStatus status;
    private final boolean streams;
    private final Freshness freshness;
    private final Latencies latencies;
    private final SourceMonitor monitor;
    private long settingsRead;
    private @Nullable String settings;
    private boolean readOnly;
    private long clockOffset;
    private FileOffset previous = Position.NONE.at();

    /** Probes once, so that nothing is copied before the source's own lag is known. */
    Prober(BinlogStatus status, boolean streams, Freshness freshness, Latencies latencies, SourceMonitor monitor)
            throws SQLException, IOException {
        this.status = status;
        this.streams = streams;
        this.freshness = freshness;
        this.latencies = latencies;
        this.monitor = monitor;
        probe(true);
    }

    void run() throws SQLException, IOException, InterruptedException {
        while (true) {
            long asked = System.nanoTime();
            probe(!streams || asked - settingsRead >= SETTINGS_INTERVAL.toNanos());
            freshness.awaitDemand(asked, monitor.isReplica() && freshness.hasWaiters() ? REPLICA_INTERVAL : INTERVAL);
        }
    }

    private void probe(boolean thorough) throws SQLException, IOException {
        long now = SteadyClock.now();
        if (thorough) {
            readSettings();
        }
        UpstreamLag.Verdict verdict = monitor.judge(now, thorough, readOnly, clockOffset);
        FileOffset end = streams ? status.end() : previous;
        // After a reset the stream just falls silent, and its old position would pass for a fresh one.
        if (!previous.file().isEmpty() && !end.reaches(previous)) {
            throw new IOException("the source's binlog was reset");
        }
        previous = end;
        if (verdict.problem() != null && !verdict.problem().equals(freshness.problem())) {
            log.warn("{}", verdict.problem());
        }
        freshness.sourceState(verdict.asOf() < now ? verdict.asOf() : Long.MAX_VALUE, verdict.problem());
        freshness.probed(verdict.asOf(), end);
    }

    /** The session knows the source's settings as of its start, so a change of one that matters ends it. */
    private void readSettings() throws SQLException {
        long asked = System.nanoTime();
        List<String> row = Queries.rows(
                        status.connection(),
                        "SELECT UNIX_TIMESTAMP(NOW(6)), CONCAT(@@global.read_only) NOT IN ('0', 'OFF'), CONCAT_WS(' ', "
                                + SETTINGS + (status.server().mariaDb() ? ")" : ", @@global.gtid_mode)"))
                .get(0);
        settingsRead = System.nanoTime();
        long halfway = (settingsRead - asked) / 2;
        long sourceMicros = new BigDecimal(row.get(0)).movePointRight(6).longValue();
        latencies.sourceClock(sourceMicros, asked + halfway);
        clockOffset = SteadyClock.now() - halfway - sourceMicros * 1000;
        readOnly = row.get(1).equals("1");
        if (settings != null && !settings.equals(row.get(2))) {
            throw new SQLException("its global settings changed");
        }
        settings = row.get(2);
    }
}
