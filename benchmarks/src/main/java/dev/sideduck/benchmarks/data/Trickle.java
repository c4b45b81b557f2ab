package dev.sideduck.benchmarks.data;

import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/** Small transactions in the background, at random moments with a steady mean rate. */
public final class Trickle implements AutoCloseable {
    private final long start = System.nanoTime();
    private final CompletableFuture<Long> transactions;
    private volatile boolean stopping;

    /** @param transaction makes one transaction on the connection */
    public Trickle(Source source, int perSecond, BiConsumer<Connection, Random> transaction) {
        transactions = CompletableFuture.supplyAsync(
                () -> write(source, perSecond, transaction), work -> new Thread(work, "trickle").start());
    }

    /** An update of one random row of the narrow table, sparing the first. */
    public static void updateRandomRow(Connection connection, Random random, long rows) {
        RunSql.execute(connection, "UPDATE t SET quantity = quantity + 1 WHERE id = " + random.nextLong(2, rows + 1));
    }

    private long write(Source source, int perSecond, BiConsumer<Connection, Random> transaction) {
        Random random = new Random(start);
        long count = 0;
        try (Connection connection = source.connectWriter()) {
            for (long due = start; !stopping; due += (long) (random.nextExponential() * 1e9 / perSecond)) {
                LockSupport.parkNanos(due - System.nanoTime());
                transaction.accept(connection, random);
                count++;
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return count;
    }

    /** Stops writing, and returns the transactions a second that were reached. */
    public double finish() {
        close();
        return transactions.join() * 1e9 / (System.nanoTime() - start);
    }

    @Override
    public void close() {
        stopping = true;
        transactions.join();
    }
}
