package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.engine.Reason;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.source.SourceConnector;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.function.Consumer;

/** The MySQL account that statements are forwarded under. Safe for use by many threads. */
public final class Forwarding implements AutoCloseable {
    private static final int UNKNOWN_THREAD = 1094;

    private final SourceConnector connector;
    private final Consumer<Reason> listener;
    private final Runnable onWrite;
    private final Dictionary dictionary;

    /** The listener hears of each forwarded statement, and must not block. */
    public Forwarding(SourceConfig account, Consumer<Reason> listener, Runnable onWrite) {
        this.onWrite = onWrite;
        this.connector = new SourceConnector(account);
        this.listener = listener;
        this.dictionary = new Dictionary(connector);
    }

    SourceConnector connector() {
        return connector;
    }

    Dictionary dictionary() {
        return dictionary;
    }

    void noteWrite() {
        onWrite.run();
    }

    void count(Reason reason) {
        listener.accept(reason);
    }

    void killQuery(long connectionId) {
        try (Connection connection = connector.logIn(Map.of());
                Statement statement = connection.createStatement()) {
            statement.execute("KILL QUERY " + connectionId);
        } catch (SQLException e) {
            if (e.getErrorCode() != UNKNOWN_THREAD) {
                throw unreachable(e);
            }
        }
    }

    QueryException unreachable(Exception cause) {
        String detail = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        return new QueryException(
                ErrorCode.MYSQL_UNREACHABLE,
                "The statement needs MySQL, and did not run: cannot use proxy.url at " + connector + " (" + detail
                        + ")",
                cause);
    }

    @Override
    public void close() {
        dictionary.close();
    }
}
