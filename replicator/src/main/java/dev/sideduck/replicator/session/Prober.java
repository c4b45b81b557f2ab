package dev.sideduck.replicator.session;

import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.source.SourceConnector;
import dev.sideduck.replicator.view.Publisher;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;

/** Keeps asking the source where its binlog ends. Once the copy has passed an answer, it holds all that was committed at the question. */
final class Prober {
    private static final Duration INTERVAL = Duration.ofMillis(200);
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(15);
    private static final Duration CLOCK_INTERVAL = Duration.ofMinutes(1);

    private final BinlogStatus status;
    private final boolean streams;
    private final Publisher publisher;
    private final Latencies latencies;
    private long clockRead;

    Prober(BinlogStatus status, boolean streams, Publisher publisher, Latencies latencies) throws SQLException {
        this.status = status;
        this.streams = streams;
        this.publisher = publisher;
        this.latencies = latencies;
        SourceConnector.setReadTimeout(status.connection(), SILENCE_LIMIT);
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
            publisher.probed(asked, end);
            if (asked - clockRead >= CLOCK_INTERVAL.toNanos()) {
                readClock();
            }
            publisher.awaitDemand(asked, INTERVAL);
        }
    }

    private FileOffset end() throws SQLException {
        if (streams) {
            return status.end();
        }
        readClock();
        return Position.NONE.at();
    }

    private void readClock() throws SQLException {
        long asked = System.nanoTime();
        String seconds = Queries.value(status.connection(), "SELECT UNIX_TIMESTAMP(NOW(6))");
        clockRead = System.nanoTime();
        latencies.sourceClock(new BigDecimal(seconds).movePointRight(6).longValue(), asked + (clockRead - asked) / 2);
    }
}
