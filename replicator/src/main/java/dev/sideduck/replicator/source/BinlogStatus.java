package dev.sideduck.replicator.source;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** What the source says about its binlog, in each flavor's words. */
public record BinlogStatus(Connection connection, SourceServer server) {
    /** The end of the binlog. It may include transactions that no reader can see yet. */
    public FileOffset end() throws SQLException {
        List<List<String>> rows = Queries.rows(connection, statusStatement());
        if (rows.isEmpty()) {
            throw new SetupException("The source keeps no binlog. Start it with --log-bin.");
        }
        return offset(rows.get(0));
    }

    private String statusStatement() {
        return server.isMySqlAtLeast(80200) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
    }

    /** The databases of {@code binlog-do-db} and of {@code binlog-ignore-db}, each with commas between. */
    public record Filters(String only, String ignored) {
        public boolean isEmpty() {
            return only.isEmpty() && ignored.isEmpty();
        }

        public boolean leaveOut(String database) {
            return only.isEmpty() ? lists(ignored, database) : !lists(only, database);
        }

        private static boolean lists(String commaSeparated, String name) {
            return ("," + commaSeparated + ",").contains("," + name + ",");
        }
    }

    /** None if the account may not see them. */
    public Filters filters() throws SQLException {
        List<List<String>> rows = Queries.rowsIfAllowed(connection, statusStatement());
        return rows.isEmpty()
                ? new Filters("", "")
                : new Filters(
                        server.trackedName(rows.get(0).get(2)),
                        server.trackedName(rows.get(0).get(3)));
    }

    public boolean logsReplicaUpdates() {
        return server.variable("log_replica_updates", server.variable("log_slave_updates", "OFF"))
                .equals("ON");
    }

    /** The end of each file, oldest first. */
    public List<FileOffset> files() throws SQLException {
        return Queries.rows(connection, "SHOW BINARY LOGS").stream()
                .map(BinlogStatus::offset)
                .toList();
    }

    private static FileOffset offset(List<String> row) {
        return new FileOffset(row.get(0), Long.parseLong(row.get(1)));
    }

    public boolean usesGtids() {
        return server.mariaDb() || server.variable("gtid_mode", "OFF").equals("ON");
    }

    /** On MySQL, only transactions that readers can see. */
    public GtidSet executed() throws SQLException {
        return GtidSet.parse(
                server.mariaDb(),
                Queries.value(
                        connection,
                        server.mariaDb() ? "SELECT @@global.gtid_binlog_pos" : "SELECT @@global.gtid_executed"));
    }

    /** Whether the source has these very transactions, and not just others with the same numbers. */
    public boolean holds(GtidSet gtids) throws SQLException {
        // MariaDB's state lists the last transaction of each server in each domain.
        return gtids.isWithin(
                server.mariaDb()
                        ? GtidSet.parse(true, Queries.value(connection, "SELECT @@global.gtid_binlog_state"))
                        : executed());
    }

    /** The transactions that are in none of the files any more. */
    public GtidSet purged() throws SQLException {
        return server.mariaDb()
                ? mariaDbGtidsAt(new FileOffset(files().get(0).file(), FileOffset.FIRST_EVENT))
                : GtidSet.parse(false, Queries.value(connection, "SELECT @@global.gtid_purged"));
    }

    public GtidSet mariaDbGtidsAt(FileOffset at) throws SQLException {
        String file = HexFormat.of().formatHex(at.file().getBytes(StandardCharsets.UTF_8));
        return GtidSet.parse(
                true,
                Queries.value(connection, "SELECT BINLOG_GTID_POS(_utf8mb4 X'" + file + "', " + at.offset() + ")"));
    }

    /** The position of the open snapshot, on servers that tell it: MariaDB and Percona. */
    public Optional<FileOffset> snapshotPosition() throws SQLException {
        List<List<String>> rows = Queries.rows(
                connection, "SHOW STATUS WHERE Variable_name IN ('Binlog_snapshot_file', 'Binlog_snapshot_position')");
        return rows.size() < 2
                ? Optional.empty()
                : Optional.of(offset(List.of(rows.get(0).get(1), rows.get(1).get(1))));
    }
}
