package dev.sideduck.benchmarks.scenario;

import dev.sideduck.testkit.RunSql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongPredicate;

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
            if (!RunSql.rows(connection, sql).equals(expected)) {
                throw new AssertionError("Wrong answer to " + sql);
            }
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }
    }

    static double answersPerSecond(Callable<Client> connect, Duration window) throws Exception {
        return answersPerSecond(connect, nanos -> nanos < window.toNanos());
    }

    /**
     * Connects all clients before the clock starts.
     *
     * @param goOn is given the nanoseconds since the start
     */
    static double answersPerSecond(Callable<Client> connect, LongPredicate goOn) throws Exception {
        List<Client> clients = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        try {
            while (clients.size() < CLIENTS) {
                clients.add(connect.call());
            }
            long start = System.nanoTime();
            List<Future<Long>> results = clients.stream()
                    .map(client -> threads.submit(() -> keepAsking(client, start, goOn)))
                    .toList();
            long answers = 0;
            for (Future<Long> result : results) {
                answers += result.get();
            }
            return answers * 1e9 / (System.nanoTime() - start);
        } finally {
            threads.shutdownNow();
            for (Client client : clients) {
                client.close();
            }
        }
    }

    private static long keepAsking(Client client, long start, LongPredicate goOn) throws Exception {
        long answers = 0;
        for (; goOn.test(System.nanoTime() - start); answers++) {
            client.ask();
        }
        return answers;
    }
}
