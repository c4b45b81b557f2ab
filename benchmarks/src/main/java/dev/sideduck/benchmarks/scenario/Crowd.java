package dev.sideduck.benchmarks.scenario;

import dev.sideduck.testkit.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/** 32 clients, each asking again as soon as it has its answer. */
final class Crowd {
    static final int CLIENTS = 32;

    private Crowd() {}

    /** One client's connection. */
    interface Client extends AutoCloseable {
        /** Asks once, and fails unless the answer is right. */
        void ask() throws Exception;

        @Override
        void close() throws IOException, SQLException;
    }

    /** Asks through JDBC and expects the given rows. */
    record JdbcClient(Connection connection, String sql, List<?> expected) implements Client {
        @Override
        public void ask() {
            if (!Sql.rows(connection, sql).equals(expected)) {
                throw new AssertionError("Wrong answer to " + sql);
            }
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }
    }

    static double answersPerSecond(Callable<Client> connect, Duration window) throws Exception {
        long end = System.nanoTime() + window.toNanos();
        return answersPerSecond(connect, () -> System.nanoTime() < end);
    }

    static double answersPerSecond(Callable<Client> connect, BooleanSupplier goOn) throws Exception {
        Callable<Long> work = () -> {
            long answers = 0;
            try (Client client = connect.call()) {
                for (; goOn.getAsBoolean(); answers++) {
                    client.ask();
                }
            }
            return answers;
        };
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        try {
            long start = System.nanoTime();
            long answers = 0;
            for (Future<Long> result : threads.invokeAll(Collections.nCopies(CLIENTS, work))) {
                answers += result.get();
            }
            return answers * 1e9 / (System.nanoTime() - start);
        } finally {
            threads.shutdownNow();
        }
    }
}
