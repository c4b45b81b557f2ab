package dev.sideduck.replicator.copy;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Connections that write seeded statements as fast as they can, until closed. */
public final class Writers implements AutoCloseable {
    private static final int DEADLOCK = 1213;

    private final List<CompletableFuture<Void>> threads;
    private volatile boolean closed;

    public Writers(MySqlServer server, String database, int count, Function<Random, String> statement) {
        threads = IntStream.range(0, count)
                .mapToObj(seed -> CompletableFuture.runAsync(
                        () -> write(server, database, new Random(seed), statement), work -> new Thread(work).start()))
                .toList();
    }

    private void write(MySqlServer server, String database, Random random, Function<Random, String> statement) {
        try (Connection connection = server.connect(database)) {
            RunSql.execute(connection, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
            while (!closed) {
                try (var next = connection.createStatement()) {
                    next.execute(statement.apply(random));
                } catch (SQLException e) {
                    if (e.getErrorCode() != DEADLOCK) {
                        throw e;
                    }
                }
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        closed = true;
        threads.forEach(CompletableFuture::join);
    }
}
