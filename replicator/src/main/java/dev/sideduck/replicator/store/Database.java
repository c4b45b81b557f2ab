package dev.sideduck.replicator.store;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.WriterPriority;
import dev.sideduck.replicator.batch.RowBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one DuckDB instance, locked down so that no connection can reach other files or change its settings. */
public final class Database implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Database.class);

    // The row group pruner answers ORDER BY with LIMIT from statistics that still count deleted rows, and so wrongly.
    // Without it such a query scans the table, so up to a page of rows is chosen before the other columns are read.
    private static final String SETTINGS = """
            SET GLOBAL disabled_optimizers = 'row_group_pruner';
            SET GLOBAL late_materialization_max_rows = 1000;
            SET GLOBAL TimeZone = 'UTC';
            SET GLOBAL Calendar = 'gregorian';
            SET GLOBAL default_null_order = 'nulls_first_on_asc_last_on_desc';
            SET GLOBAL ieee_floating_point_ops = false;
            SET GLOBAL error_on_division_by_zero = false;
            SET GLOBAL immediate_transaction_mode = true;
            SET GLOBAL allowed_configs = ['threads', 'max_vacuum_tasks', 'max_temp_directory_size', 'debug_enable_caching_operators', 'operator_memory_limit', 'max_execution_time', 'dynamic_or_filter_threshold', 'TimeZone', 'schema', 'search_path', 'streaming_buffer_size', 'max_streaming_buffer_size'];
            SET GLOBAL enable_external_access = false;
            SET GLOBAL lock_configuration = true""";

    private static final String USE = "USE " + DuckSql.DATABASE;

    private static final long BLOCK_BYTES = 256 << 10;
    private static final int VECTOR_ROWS = 2048;

    private final DataDirectory directory;
    private final long memoryBytes;
    private final BufferAllocator allocator = new RootAllocator();
    private final Set<StoreConnection> connections = ConcurrentHashMap.newKeySet();
    private final WriterPriority writerPriority = new WriterPriority();
    // Both guarded by this.
    private DuckDBConnection root;
    private int rowGroupRows;

    private volatile boolean hasLongRows;

    public Database(DataDirectory directory, long memoryBytes) {
        this.directory = directory;
        this.memoryBytes = memoryBytes;
        this.root = open();
    }

    private DuckDBConnection open() {
        try {
            try {
                return openFile();
            } catch (SQLException e) {
                if (StoreFault.of(e) != StoreFault.DAMAGED) {
                    throw e;
                }
                setAside(String.valueOf(e.getMessage()));
                return openFile();
            }
        } catch (SQLException | IOException e) {
            throw new SetupException(
                    "Cannot open " + directory.databaseFile() + ": " + e.getMessage()
                            + " Close any DuckDB tool that has it open, and check the folder's permissions and free space.",
                    e);
        }
    }

    private void setAside(String cause) throws IOException {
        Path folder = directory.setAside();
        log.error(
                "The database file is damaged ({}). It was moved to {}, and all tables will be copied again.",
                cause,
                folder);
    }

    private DuckDBConnection openFile() throws SQLException, IOException {
        Properties properties = new Properties();
        properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        properties.setProperty(DuckDBDriver.JDBC_INSTANCE_CACHE, "false");
        properties.setProperty("memory_limit", memoryBytes + "B");
        properties.setProperty("threads", Integer.toString(threads()));
        properties.setProperty("async_threads", Integer.toString(4 * threads()));
        properties.setProperty("checkpoint_threshold", WalCheckpoints.ceiling(memoryBytes) + "B");

        properties.setProperty("autoinstall_known_extensions", "false");
        properties.setProperty("autoload_known_extensions", "false");
        properties.setProperty("allow_community_extensions", "false");
        properties.setProperty("max_temp_directory_size", spillLimit() + "B");
        properties.setProperty("temp_directory", directory.scratch().toString());
        rowGroupRows = rowGroupRowsFor(directory.mostColumns());
        boolean attached = rowGroupRows < RowBatch.ROW_GROUP;
        DuckDBConnection connection = DuckDBConnection.newConnection(
                "jdbc:duckdb:" + (attached ? "" : directory.databaseFile()), false, null, properties);
        try (Statement statement = connection.createStatement()) {
            if (attached) {
                // Only ATTACH takes the size of row groups.
                statement.execute(
                        "ATTACH " + DuckSql.string(directory.databaseFile().toString()) + " AS " + DuckSql.DATABASE
                                + " (ROW_GROUP_SIZE " + rowGroupRows + ")");
            }
            CollationKeys.register(connection);
            PathValues.register(connection);
            statement.execute("SET GLOBAL allowed_directories = [" + DuckSql.string(directory.lake() + "/") + "]");
            statement.execute(SETTINGS);
            PrivateFiles.restrict(directory.databaseFile());
            directory.setMostColumns(number(statement, "SELECT max(column_count) FROM duckdb_tables()"));
            hasLongRows = Spacers.existAny(connection);
            statement.execute(gathering(!hasLongRows));
        } catch (SQLException | IOException e) {
            connection.close();
            throw e;
        }
        if (hasSmallEnoughRowGroups()) {
            return connection;
        }
        connection.close();
        return openFile();
    }

    private static int number(Statement statement, String select) throws SQLException {
        try (ResultSet row = statement.executeQuery(select)) {
            row.next();
            return row.getInt(1);
        }
    }

    /** A thread that reads or appends holds a block of each column, unless a column of a row group is far smaller than one. */
    private int rowGroupRowsFor(int columns) {
        long bytes = memoryBytes / 2 / threads();
        return columns * BLOCK_BYTES <= bytes
                ? RowBatch.ROW_GROUP
                : (int) Math.max(VECTOR_ROWS, Long.highestOneBit(bytes / columns / Long.BYTES));
    }

    private synchronized boolean hasSmallEnoughRowGroups() {
        return suits(directory.mostColumns());
    }

    /** Whether a table this wide can do with today's row groups. */
    public synchronized boolean suits(int columns) {
        return rowGroupRows <= rowGroupRowsFor(columns);
    }

    /** Fails, and has the database opened again with smaller row groups, if a table this wide needs them. */
    synchronized void requireRoomFor(int columns) {
        if (columns > directory.mostColumns()) {
            directory.setMostColumns(columns);
        }
        if (!hasSmallEnoughRowGroups()) {
            throw new StoreException(new SQLException("a table of " + columns
                    + " columns needs smaller row groups, for which the database is opened again"));
        }
    }

    /** After a filter or a join DuckDB gathers rows into full vectors, which would undo the work of {@link Spacers}. */
    private static String gathering(boolean on) {
        return "SET GLOBAL debug_enable_caching_operators = " + on;
    }

    void noteLongRows() {
        if (!hasLongRows) {
            try (StoreConnection store = connect()) {
                store.execute(gathering(false));
            }
            hasLongRows = true;
        }
    }

    /** Room to sort the whole file, unless that would take over half of the free disk. */
    long spillLimit() {
        return Math.min(directory.freeBytes() / 2, Math.max(16 * memoryBytes, 5 * directory.bytes()));
    }

    void closed(StoreConnection connection) {
        connections.remove(connection);
    }

    public synchronized StoreConnection connect() {
        try {
            StoreConnection connection = new StoreConnection(root.duplicate(), allocator, this);
            connections.add(connection);
            if (rowGroupRows < RowBatch.ROW_GROUP) {
                connection.executeAlone(USE);
            }
            return connection;
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    public WriterPriority writerPriority() {
        return writerPriority;
    }

    public int threads() {
        return ReplicatorConfig.threadsFor(memoryBytes);
    }

    /** Has each statement run only on the thread that calls it, or on all of {@link #threads} again. */
    public void shareWork(boolean shares) {
        try (StoreConnection store = connect()) {
            store.executeAlone("SET GLOBAL threads = " + (shares ? threads() : 1));
        }
    }

    public long memoryBytes() {
        return memoryBytes;
    }

    /** Whether the disk has room for this many times the file and its log. */
    public boolean hasRoomFor(int times) {
        return directory.freeBytes() >= times * directory.bytes();
    }

    /** Whether a transaction that is still open began by this reading of {@link System#nanoTime}. */
    public boolean hasSnapshotFrom(long moment) {
        return connections.stream().anyMatch(connection -> connection.beganBy(moment));
    }

    /** Does nothing, and returns false, while one that was asked before goes on, as a backup does. Ending others would free nothing. */
    public boolean askSnapshotsToEnd(long begunBy) {
        if (connections.stream().anyMatch(StoreConnection::isAskedToEnd)) {
            return false;
        }
        connections.forEach(connection -> connection.askToEnd(begunBy));
        return true;
    }

    /** Without the log. */
    public long fileBytes() {
        return directory.databaseFile().toFile().length();
    }

    long walBytes() {
        return directory.walFile().toFile().length();
    }

    /** False after a fatal error, or once row groups must be smaller. The database must then be opened again. */
    public boolean isUsable() {
        try (StoreConnection connection = connect()) {
            connection.execute("SELECT * FROM " + Metadata.STATE + " LIMIT 0");
            return hasSmallEnoughRowGroups();
        } catch (StoreException e) {
            return e.isPassing();
        }
    }

    /** Ends all connections and opens the file again, or after damage a new one. */
    public synchronized void reopen(@Nullable StoreException damage) {
        closeFile();
        if (damage != null) {
            try {
                setAside(String.valueOf(damage.getMessage()));
            } catch (IOException e) {
                throw new SetupException(
                        "Cannot move the damaged file " + directory.databaseFile() + " aside. Move it yourself.", e);
            }
        }
        root = open();
    }

    /** Ends all connections, and goes on with the database that was built in another directory. */
    public synchronized void replaceWith(DataDirectory built) {
        closeFile();
        try {
            directory.replaceWith(built);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            root = open();
        }
    }

    private void closeFile() {
        connections.forEach(StoreConnection::close);
        try {
            root.close();
        } catch (SQLException e) {
            log.warn("Closing the database failed: {}", e.getMessage());
        }
    }

    @Override
    public synchronized void close() {
        closeFile();
    }
}
