package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.apply.SourceTables;
import dev.sideduck.replicator.inspect.SchemaInspector;
import dev.sideduck.replicator.inspect.TableAccess;
import dev.sideduck.replicator.source.SourceConnections;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Answers the writer, on its thread, over a connection that it opens at the first question. */
public final class SourceQuestions implements SourceTables {
    private static final int PING_SECONDS = 5;

    private final SourceConnections connections;
    private final SourceServer server;
    private final Runnable wakeCopier;
    private final AtomicBoolean listingWanted = new AtomicBoolean();
    private @Nullable Connection connection;

    public SourceQuestions(SourceConnections connections, SourceServer server, Runnable wakeCopier) {
        this.connections = connections;
        this.server = server;
        this.wakeCopier = wakeCopier;
    }

    @Override
    public TableAccess access(TableName table) {
        try {
            // The source closes a connection that has been idle for long.
            if (connection != null && !connection.isValid(PING_SECONDS)) {
                disconnect();
            }
            connection = connection != null ? connection : connections.open();
            return new SchemaInspector(connection, server).accessAfterStatement(table);
        } catch (SQLException e) {
            throw new UncheckedIOException(new IOException(e.getMessage(), e));
        }
    }

    @Override
    public void listAgain() {
        // Roles and global grants count only on a new connection.
        disconnect();
        listingWanted.set(true);
        wakeCopier.run();
    }

    /** Whether a listing was asked for since the last call. For the copier's thread. */
    boolean takeListingRequest() {
        return listingWanted.getAndSet(false);
    }

    private void disconnect() {
        if (connection != null) {
            connections.close(connection);
            connection = null;
        }
    }
}
