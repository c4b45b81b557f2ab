package dev.sideduck.benchmarks.data;

import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;
import java.util.function.LongFunction;

/** Writes that pile up in the binlog while the copy is stopped. */
public interface Backlog {
    int BULK_ROWS = 1000;

    /** Creates the tables as they are before the writes. */
    void load(Source source);

    /** Makes the writes, and returns how many row changes they logged. */
    long write(Source source) throws SQLException;

    static Backlog inserts(long rows) {
        return new Bulk(
                Shape.NARROW,
                BULK_ROWS,
                rows,
                first -> Shape.NARROW.insert(Source.TABLE, first + BULK_ROWS, BULK_ROWS));
    }

    static Backlog updates(Shape shape, long rows) {
        return new Bulk(
                shape, rows, rows, first -> "UPDATE t SET quantity = quantity + 1, amount = amount + 1" + range(first));
    }

    /** Updates every row once, with the runs of 1,000 in a scattered order, which breaks the copy's key order. */
    static Backlog scatteredUpdates(long rows) {
        // A prime larger than any number of runs visits each of them once.
        LongFunction<String> run =
                first -> range(first / BULK_ROWS * 2_654_435_761L % (rows / BULK_ROWS) * BULK_ROWS + 1);
        return new Bulk(Shape.NARROW, rows, rows, first -> "UPDATE t SET amount = amount + 1" + run.apply(first));
    }

    static Backlog deletes(long rows) {
        return new Bulk(Shape.NARROW, rows + BULK_ROWS, rows, first -> "DELETE FROM t" + range(first));
    }

    private static String range(long first) {
        return " WHERE id BETWEEN " + first + " AND " + (first + BULK_ROWS - 1);
    }

    /**
     * Transactions of 1,000 neighbouring rows.
     *
     * @param statement the write for the rows from the given number on
     */
    record Bulk(Shape shape, long initialRows, long changes, LongFunction<String> statement) implements Backlog {
        @Override
        public void load(Source source) {
            source.load(Source.TABLE, shape, initialRows);
        }

        @Override
        public long write(Source source) {
            long written = 0;
            for (; written + BULK_ROWS <= changes; written += BULK_ROWS) {
                source.execute(statement.apply(written + 1));
            }
            return written;
        }
    }

    /** Bulk deletes, each row of which takes a row of another table with it. Only the first kind is counted. */
    record Cascades(long rows) implements Backlog {
        @Override
        public void load(Source source) {
            deletes(rows).load(source);
            source.load("child", Shape.NARROW, rows + BULK_ROWS);
            source.execute("ALTER TABLE child ADD FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE");
        }

        @Override
        public long write(Source source) throws SQLException {
            return deletes(rows).write(source);
        }
    }

    /** The transaction of sysbench's {@code oltp_write_only}, with uniformly random keys over all tables. */
    record Oltp(int tables, int rowsPerTable, long transactions) implements Backlog {

        private static final int CHANGES_PER_TRANSACTION = 4;

        @Override
        public void load(Source source) {
            for (int table = 0; table < tables; table++) {
                source.load("t" + table, Shape.SYSBENCH, rowsPerTable);
            }
        }

        @Override
        public long write(Source source) throws SQLException {
            Random random = new Random(1);
            try (Connection connection = source.connectWriter()) {
                for (long n = rowsPerTable + 1L; n <= rowsPerTable + transactions; n++) {
                    RunSql.execute(connection, transaction(random, n));
                }
            }
            return transactions * CHANGES_PER_TRANSACTION;
        }

        private String transaction(Random random, long n) {
            String table = "t" + random.nextInt(tables);
            int replaced = key(random);
            return "BEGIN; UPDATE t" + random.nextInt(tables) + " SET k = k + 1 WHERE id = " + key(random)
                    + "; UPDATE t" + random.nextInt(tables) + " SET c = LEFT(SHA2(-" + n + ", 512), 119) WHERE id = "
                    + key(random)
                    + "; DELETE FROM " + table + " WHERE id = " + replaced
                    + "; INSERT INTO " + table + " VALUES (" + replaced + ", " + key(random) + ", LEFT(SHA2(" + n
                    + ", 512), 119), LEFT(SHA2(" + n + ", 256), 59)); COMMIT";
        }

        private int key(Random random) {
            return 1 + random.nextInt(rowsPerTable);
        }
    }
}
