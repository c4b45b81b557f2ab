package dev.sideduck.replicator.store;

import dev.sideduck.replicator.RightOfWay;
import dev.sideduck.replicator.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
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
            SET GLOBAL allowed_configs = ['max_vacuum_tasks', 'operator_memory_limit', 'max_execution_time', 'dynamic_or_filter_threshold', 'TimeZone', 'schema', 'search_path', 'streaming_buffer_size', 'max_streaming_buffer_size'];
            SET GLOBAL enable_external_access = false;
            SET GLOBAL lock_configuration = true""";

    private static final long BYTES_PER_THREAD = 128L << 20;

    private final DataDirectory directory;
    private final long memoryBytes;
    private final BufferAllocator allocator = new RootAllocator();
    private final Set<StoreConnection> connections = ConcurrentHashMap.newKeySet();
    private final RightOfWay rightOfWay = new RightOfWay();
    private DuckDBConnection root;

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
        properties.setProperty("checkpoint_threshold", WalFolding.ceiling(memoryBytes) + "B");

        properties.setProperty("autoinstall_known_extensions", "false");
        properties.setProperty("autoload_known_extensions", "false");
        properties.setProperty("allow_community_extensions", "false");
        DuckDBConnection connection =
                DuckDBConnection.newConnection("jdbc:duckdb:" + directory.databaseFile(), false, null, properties);
        try (Statement statement = connection.createStatement()) {
            statement.execute(SETTINGS);
            PrivateFiles.restrict(directory.databaseFile());
            return connection;
        } catch (SQLException | IOException e) {
            connection.close();
            throw e;
        }
    }

    public synchronized StoreConnection connect() {
        try {
            StoreConnection connection = new StoreConnection(root.duplicate(), allocator, connections::remove);
            connections.add(connection);
            return connection;
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    public RightOfWay rightOfWay() {
        return rightOfWay;
    }

    /** Each of DuckDB's threads needs memory of its own, and a pod may see all the cores of a large node. */
    public static int threadsFor(long memoryBytes) {
        return (int) Math.min(Runtime.getRuntime().availableProcessors(), Math.max(2, memoryBytes / BYTES_PER_THREAD));
    }

    public int threads() {
        return threadsFor(memoryBytes);
    }

    public long memoryBytes() {
        return memoryBytes;
    }

    /** Whether the disk has room for this many times the file and its log. */
    public boolean hasRoomFor(int times) {
        return directory.databaseFile().toFile().getUsableSpace() >= times * directory.bytes();
    }

    /** Whether a transaction that is still open began by this reading of {@link System#nanoTime}. */
    boolean hasSnapshotFrom(long moment) {
        return connections.stream().anyMatch(connection -> connection.beganBy(moment));
    }

    long walBytes() {
        return directory.walFile().toFile().length();
    }

    /** False after a fatal error, from which DuckDB recovers only by being opened again. */
    public boolean isUsable() {
        try (StoreConnection connection = connect()) {
            connection.execute("SELECT * FROM " + Metadata.STATE + " LIMIT 0");
            return true;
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
