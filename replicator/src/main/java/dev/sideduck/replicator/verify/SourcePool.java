package dev.sideduck.replicator.verify;

import dev.sideduck.replicator.pipeline.ActiveSession;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.PacketChannel;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A run's connections to the source, by number. Closing works from any thread, and ends their reads. */
final class SourcePool implements AutoCloseable {
    /** One connection, for statements and for scans. */
    record Line(BinlogStatus status, PacketChannel channel) {
        Connection connection() {
            return status.connection();
        }
    }

    private final ActiveSession link;
    private final List<Line> lines = new ArrayList<>();

    SourcePool(ActiveSession link) {
        this.link = link;
    }

    ActiveSession link() {
        return link;
    }

    /** Only one thread asks, and in rising order. */
    Line line(int number) throws SQLException, IOException {
        synchronized (this) {
            if (number < lines.size()) {
                return lines.get(number);
            }
        }
        Connection connection = link.connections().open();
        Line line = new Line(
                new BinlogStatus(connection, link.server()), new PacketChannel(connection, link.mostRowBytes()));
        synchronized (this) {
            lines.add(line);
        }
        return line;
    }

    /** The pool can be used again, with new connections. */
    @Override
    public synchronized void close() {
        lines.forEach(line -> link.connections().close(line.connection()));
        lines.clear();
    }
}
