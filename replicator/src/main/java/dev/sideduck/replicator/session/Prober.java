package dev.sideduck.replicator.session;

import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.view.Freshness;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps asking the source where its binlog ends. Once the copy has passed an answer, it holds all that was committed at the question. */
final class Prober {
    private static final Duration INTERVAL = Duration.ofMillis(250);

    private static final Duration CLOCK_INTERVAL = Duration.ofSeconds(1);
    private static final String SETTINGS =
            "@@global.time_zone, @@global.sql_mode, @@global.div_precision_increment, @@global.group_concat_max_len, @@global.default_week_format, @@global.lc_time_names";

    private final BinlogStatus status;
    private final boolean streams;
    private final Freshness freshness;
    private final Latencies latencies;
    private long clockRead;
    private @Nullable String settings;

    Prober(BinlogStatus status, boolean streams, Freshness freshness, Latencies latencies) throws SQLException {
        this.status = status;
        this.streams = streams;
        this.freshness = freshness;
        this.latencies = latencies;

        readClock();
    }

    void run() throws SQLException, IOException, InterruptedException {
        FileOffset previous = end();
        while (true) {
            long asked = System.nanoTime();
            FileOffset end = end();
            // After a reset the stream just falls silent, and its old position would pass for a fresh one.
            if (!end.reaches(previous)) {
                throw new IOException("the source's binlog was reset");
            }
            previous = end;
            freshness.probed(asked, end);
            if (asked - clockRead >= CLOCK_INTERVAL.toNanos()) {
                readClock();
            }
            freshness.awaitDemand(asked, INTERVAL);
        }
    }

    private FileOffset end() throws SQLException {
        if (streams) {
            return status.end();
        }
        readClock();
        return Position.NONE.at();
    }

    /** The session knows the source's settings as of its start, so a change of one that matters ends it. */
    private void readClock() throws SQLException {
        long asked = System.nanoTime();
        List<String> row = Queries.rows(
                        status.connection(),
                        "SELECT UNIX_TIMESTAMP(NOW(6)), CONCAT_WS(' ', " + SETTINGS
                                + (status.server().mariaDb() ? ")" : ", @@global.gtid_mode)"))
                .get(0);
        clockRead = System.nanoTime();
        latencies.sourceClock(
                new BigDecimal(row.get(0)).movePointRight(6).longValue(), asked + (clockRead - asked) / 2);
        if (settings != null && !settings.equals(row.get(1))) {
            throw new SQLException("its global settings changed");
        }
        settings = row.get(1);
    }
}
