package dev.sideduck.replicator.store;

import dev.sideduck.replicator.batch.BatchReader;
import dev.sideduck.replicator.batch.RowBatch;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A DuckDB connection whose failures are {@link StoreException}s. */
public final class StoreConnection implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(StoreConnection.class);

    // A prepared statement takes about 70 bytes for each character, so these are some 20 MiB.
    private static final int MOST_PREPARED_CHARACTERS = 300_000;
    private static final long INSIST_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** Reads one row of a result. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final DuckDBConnection connection;
    private final BufferAllocator allocator;
    private final Database database;
    private final TableStorage tables;
    private final Map<String, PreparedStatement> prepared = new LinkedHashMap<>();
    private int preparedCharacters;
    private volatile boolean closed;
    private boolean wantsTransaction;
    private volatile boolean inTransaction;
    private volatile long begunAt;
    private volatile long unwantedBy = System.nanoTime() - 1;

    StoreConnection(DuckDBConnection connection, BufferAllocator allocator, Database database) {
        this.connection = connection;
        this.allocator = allocator;
        this.database = database;
        this.tables = new TableStorage(this, database);
    }

    public TableStorage tables() {
        return tables;
    }

    /** From now on the first statement after each commit or rollback begins a transaction. */
    public StoreConnection transactional() {
        wantsTransaction = true;
        return this;
    }

    public DuckDBConnection jdbc() {
        if (wantsTransaction && !inTransaction) {
            begin("BEGIN");
        }
        return connection;
    }

    /** Takes a snapshot, which {@link #rollback} gives up. */
    public void beginReading() {
        begin("BEGIN TRANSACTION READ ONLY");
    }

    private void begin(String statement) {
        begunAt = System.nanoTime();
        inTransaction = true;
        executeOften(statement);
    }

    boolean beganBy(long moment) {
        return inTransaction && begunAt - moment <= 0;
    }

    void askToEnd(long begunBy) {
        unwantedBy = begunBy;
    }

    /** Whether the open transaction keeps so many deleted rows in the file that it should end. Safe from any thread. */
    public boolean isAskedToEnd() {
        return beganBy(unwantedBy);
    }

    /** Runs a statement that cannot be part of a transaction. */
    void executeAlone(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    public boolean inTransaction() {
        return inTransaction;
    }

    /** No failure of this is a passing one, since DuckDB can run out of memory after the commit has taken effect. */
    public void commit() {
        try {
            commitUnsurely();
        } catch (StoreException e) {
            throw e.lasting();
        }
    }

    void commitUnsurely() {
        end("COMMIT");
        tables.ended(true);
    }

    public void rollback() {
        tables.ended(false);
        end("ROLLBACK");
    }

    /** Rolls back after a failure. Short of memory, BEGIN, COMMIT and ROLLBACK can each fail before or after their effect. */
    public void abandon() {
        tables.ended(false);
        inTransaction = false;
        try {
            insist(() -> {
                executeAlone("ROLLBACK");
                return true;
            });
        } catch (StoreException e) {
            if (!String.valueOf(e.getMessage()).contains("no transaction is active")) {
                throw e;
            }
        }
    }

    /** Repeats something small until it finds memory. */
    static <T> T insist(Supplier<T> work) {
        for (long start = System.nanoTime(); ; LockSupport.parkNanos(INSIST_NANOS / 1000)) {
            try {
                return work.get();
            } catch (StoreException e) {
                if (!e.isPassing() || System.nanoTime() - start > INSIST_NANOS) {
                    throw e.lasting();
                }
            }
        }
    }

    private void end(String statement) {
        if (inTransaction) {
            try {
                executeOften(statement);
            } finally {
                inTransaction = false;
            }
        }
    }

    /** Runs a statement and returns how many rows it changed. */
    public long execute(String sql) {
        try (Statement statement = jdbc().createStatement()) {
            return statement.execute(sql) ? 0 : statement.getLargeUpdateCount();
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    /** For CREATE TABLE AS, which DuckDB cannot run twice from one prepared statement. */
    public void executeOnce(String sql, @Nullable Object... parameters) {
        try (PreparedStatement statement = jdbc().prepareStatement(sql)) {
            bind(statement, parameters).execute();
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    /** Runs a statement that stays prepared for the next time, and returns how many rows it changed. */
    public long executeOften(String sql, @Nullable Object... parameters) {
        try {
            DuckDBConnection jdbc = jdbc();
            PreparedStatement statement = prepared.remove(sql);
            preparedCharacters -= statement == null ? 0 : sql.length();
            if (statement == null || statement.isClosed()) {
                statement = jdbc.prepareStatement(sql);
            }
            Iterator<Map.Entry<String, PreparedStatement>> oldest =
                    prepared.entrySet().iterator();
            while (preparedCharacters + sql.length() > MOST_PREPARED_CHARACTERS && oldest.hasNext()) {
                Map.Entry<String, PreparedStatement> evicted = oldest.next();
                preparedCharacters -= evicted.getKey().length();
                oldest.remove();
                evicted.getValue().close();
            }
            prepared.put(sql, statement);
            preparedCharacters += sql.length();
            return bind(statement, parameters).execute() ? 0 : statement.getLargeUpdateCount();
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    public <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) {
        try (PreparedStatement statement = jdbc().prepareStatement(sql);
                ResultSet rows = bind(statement, parameters).executeQuery()) {
            List<T> result = new ArrayList<>();
            while (rows.next()) {
                result.add(reader.read(rows));
            }
            return result;
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    public long count(String from, Object... parameters) {
        return query("SELECT count(*) FROM " + from, row -> row.getLong(1), parameters)
                .get(0);
    }

    private static PreparedStatement bind(PreparedStatement statement, @Nullable Object... parameters)
            throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    /** Runs a statement that reads the batch, once, as the relation {@code b}. */
    public long execute(String sql, RowBatch batch) {
        return execute(sql, batch, () -> null);
    }

    /** The same for more rows than fit in one batch; see {@link BatchReader}. */
    public long execute(String sql, RowBatch first, Supplier<@Nullable RowBatch> further) {
        BatchReader reader = new BatchReader(allocator, first, further);
        try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
            Data.exportArrayStream(allocator, reader, stream);
            try {
                jdbc().registerArrowStream("b", stream);
                long changed = execute(sql);
                reader.rethrow();
                return changed;
            } finally {
                if (stream.snapshot().release != 0) {
                    stream.release();
                }
            }
        }
    }

    /** Fills a temporary table, for what must be read twice, and returns its row count. */
    public long stash(String table, String select) {
        execute(createTemporary(table, select));
        return count(table);
    }

    public long stash(String table, String select, RowBatch batch) {
        execute(createTemporary(table, select), batch);
        return count(table);
    }

    private static String createTemporary(String table, String select) {
        return "CREATE OR REPLACE TEMP TABLE " + table + " AS " + select;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Safe from any thread: it interrupts a running statement, and rolls back. */
    @Override
    public void close() {
        closed = true;
        database.closed(this);
        try {
            connection.close();
        } catch (SQLException e) {
            log.debug("Closing a connection failed", e);
        }
    }
}
