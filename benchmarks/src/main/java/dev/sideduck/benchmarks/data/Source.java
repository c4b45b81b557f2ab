package dev.sideduck.benchmarks.data;

import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A new MySQL server with one empty database, tuned so that it is not the bottleneck. */
public final class Source implements AutoCloseable {
    public static final String DATABASE = "bench";

    /** The table of the scenarios that have just one. */
    public static final String TABLE = "t";

    /** Reads the narrow table's first row, whose changes are timed. */
    public static final String READ_PROBE = "SELECT quantity FROM t WHERE id = 1";

    static final int NUMBERS = 100_000;
    static final String NUMBERS_TABLE = "util.numbers";

    private static final List<String> TUNING = List.of(
            "--innodb-buffer-pool-size=4G",
            "--innodb-redo-log-capacity=1G",
            "--innodb-flush-log-at-trx-commit=2",
            "--innodb-doublewrite=OFF",
            "--sync-binlog=0",
            "--table-open-cache=8000",
            "--table-definition-cache=4000",
            "--tmp-table-size=512M",
            "--max-heap-table-size=512M",
            "--join-buffer-size=64M",
            "--sort-buffer-size=16M");

    private final MySqlServer server;
    private final Connection connection;

    public Source(String... options) throws SQLException {
        List<String> all = new ArrayList<>(TUNING);
        all.addAll(List.of(options));
        server = MySqlServer.start(Flavor.MYSQL_9, all);
        server.execute(
                "SET sql_log_bin = 0, cte_max_recursion_depth = " + NUMBERS,
                "CREATE DATABASE " + DATABASE,
                "CREATE DATABASE util",
                "CREATE TABLE " + NUMBERS_TABLE + " (i BIGINT PRIMARY KEY) WITH RECURSIVE s (i) AS"
                        + " (SELECT 0 UNION ALL SELECT i + 1 FROM s WHERE i + 1 < " + NUMBERS + ") SELECT i FROM s");
        connection = server.connect(DATABASE);
    }

    public MySqlServer server() {
        return server;
    }

    /** A connection as root for the thread that runs the scenario. */
    public Connection connection() {
        return connection;
    }

    /** A new connection that adds no queries of the driver's own to each write. */
    public Connection connectWriter() throws SQLException {
        return server.connect(DATABASE, "useLocalSessionState=true", "allowMultiQueries=true");
    }

    public void execute(String... statements) {
        RunSql.execute(connection, statements);
    }

    /** Creates a table with the ids 1 to {@code rows}. They stay out of the binlog, which nothing reads yet. */
    public void load(String table, Shape shape, long rows) {
        execute("SET sql_log_bin = 0", shape.create(table));
        append(table, shape, 0, rows);
        execute("ANALYZE TABLE " + table, "SET sql_log_bin = 1");
    }

    /** Adds rows with the ids that follow {@code lastId}. */
    public void append(String table, Shape shape, long lastId, long rows) {
        for (long done = 0; done < rows; done += NUMBERS) {
            execute(shape.insert(table, lastId + done + 1, Math.min(NUMBERS, rows - done)));
        }
    }

    /** Writes out the server's dirty pages, so that it does not do so beside a measurement. */
    public void settle() {
        execute("FLUSH LOCAL TABLES " + String.join(", ", tables()) + " FOR EXPORT", "UNLOCK TABLES");
    }

    public List<String> tables() {
        return RunSql.column(connection, "SHOW TABLES");
    }

    public long rows() {
        return tables().stream()
                .mapToLong(table -> Long.parseLong(RunSql.value(connection, "SELECT COUNT(*) FROM " + table)))
                .sum();
    }

    public long pid() throws IOException {
        return Long.parseLong(Files.readString(Path.of(RunSql.value(connection, "SELECT @@pid_file")))
                .strip());
    }

    @Override
    public void close() throws SQLException {
        try {
            connection.close();
        } finally {
            server.close();
        }
    }
}
