package dev.sideduck.replicator.source;

import dev.sideduck.replicator.types.Charsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks the source what the characters of a legacy character set mean. */
public final class SourceCharsets implements Charsets.Teacher {
    private final SourceConnections connections;
    private @Nullable Connection connection;

    public SourceCharsets(SourceConnections connections) {
        this.connections = connections;
    }

    @Override
    public synchronized List<byte[]> convertPage(String charset, byte[] prefix) {
        HexFormat hex = HexFormat.of();
        String sql = IntStream.range(0, 256)
                .mapToObj(last -> "HEX(CONVERT(CONVERT(X'" + hex.formatHex(prefix) + hex.toHexDigits((byte) last)
                        + "' USING " + charset + ") USING utf8mb4))")
                .collect(Collectors.joining(", ", "SELECT ", ""));
        try {
            if (connection == null) {
                connection = connections.open();
            }
            // A byte that is no character gives NULL here, and a question mark when a column is read.
            return Queries.rows(connection, sql).get(0).stream()
                    .map(text -> hex.parseHex(text.isEmpty() ? "3f" : text))
                    .toList();
        } catch (SQLException e) {
            throw new IllegalStateException("cannot ask the source about character set " + charset, e);
        }
    }
}
