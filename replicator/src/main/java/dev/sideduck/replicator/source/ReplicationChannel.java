package dev.sideduck.replicator.source;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.position.FileOffset;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A channel through which the source, being a replica, receives changes from a server upstream.
 *
 * @param received how far it has read the upstream's binlog
 * @param applied how far it has committed what it read
 * @param heartbeatPeriod zero if there are none, or the account may not see them
 * @param relayed whether its GTIDs show transactions that the upstream has from a further server
 * @see <a href="https://dev.mysql.com/doc/refman/8.4/en/show-replica-status.html">SHOW REPLICA STATUS</a>
 */
public record ReplicationChannel(
        String name,
        State state,
        long upstreamId,
        FileOffset received,
        FileOffset applied,
        long secondsBehind,
        long heartbeats,
        Duration heartbeatPeriod,
        boolean relayed,
        ReplicationFilter filter) {

    private static final String HEARTBEATS = "SELECT CHANNEL_NAME, COUNT_RECEIVED_HEARTBEATS, HEARTBEAT_INTERVAL"
            + " FROM performance_schema.replication_connection_status"
            + " JOIN performance_schema.replication_connection_configuration USING (CHANNEL_NAME)";

    /** What its two threads do. */
    public enum State {
        RUNNING,
        /** One has stopped, failed or lost its connection. */
        BROKEN,
        /** Both were told to stop. */
        STOPPED,
        /** The account may not see the status. Other signs say that the channel runs. */
        HIDDEN_RUNNING,
        /** The account may not see the status. Other signs say that a channel ran once. */
        HIDDEN_STOPPED;

        public boolean isHidden() {
            return this == HIDDEN_RUNNING || this == HIDDEN_STOPPED;
        }

        public boolean isStopped() {
            return this == STOPPED || this == HIDDEN_STOPPED;
        }
    }

    /** The privilege that shows the channels. */
    public static String privilege(SourceServer server) {
        return server.mariaDb() ? "SLAVE MONITOR" : "REPLICATION CLIENT";
    }

    /** Empty on a primary. */
    public static List<ReplicationChannel> read(Connection connection, SourceServer server) throws SQLException {
        List<Map<String, String>> rows;
        try {
            rows = Queries.namedRows(
                    connection,
                    server.mariaDb()
                            ? "SHOW ALL SLAVES STATUS"
                            : server.version() >= 80022 ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS");
        } catch (SQLException e) {
            if (!Queries.isDenial(e)) {
                throw e;
            }
            return server.mariaDb() ? guessOnMariaDb(connection) : guessOnMySql(connection);
        }
        List<List<String>> heartbeats =
                rows.isEmpty() || server.mariaDb() ? List.of() : Queries.rowsIfAllowed(connection, HEARTBEATS);
        return rows.stream().map(row -> of(inNewWords(row, heartbeats))).toList();
    }

    private static Map<String, String> inNewWords(Map<String, String> row, List<List<String>> heartbeats) {
        Map<String, String> status = new HashMap<>();
        row.forEach((column, value) -> status.put(
                column.replace("Master", "Source")
                        .replace("Slave", "Replica")
                        .replace("Connection_name", "Channel_Name"),
                value));
        for (List<String> channel : heartbeats) {
            if (channel.get(0).equals(status.get("Channel_Name"))) {
                status.put("Replica_received_heartbeats", channel.get(1));
                status.put("Replica_heartbeat_period", channel.get(2));
            }
        }
        return status;
    }

    private static ReplicationChannel of(Map<String, String> status) {
        String threads = status.get("Replica_IO_Running") + " " + status.get("Replica_SQL_Running");
        boolean failed = number(status, "Last_SQL_Errno") != 0;
        long upstreamId = number(status, "Source_Server_Id");
        return new ReplicationChannel(
                text(status, "Channel_Name"),
                threads.equals("Yes Yes")
                        ? State.RUNNING
                        : threads.equals("No No") && !failed ? State.STOPPED : State.BROKEN,
                upstreamId,
                new FileOffset(text(status, "Source_Log_File"), number(status, "Read_Source_Log_Pos")),
                new FileOffset(text(status, "Relay_Source_Log_File"), number(status, "Exec_Source_Log_Pos")),
                number(status, "Seconds_Behind_Source"),
                number(status, "Replica_received_heartbeats"),
                Duration.ofMillis((long) (1000 * Double.parseDouble("0" + text(status, "Replica_heartbeat_period")))),
                isRelayed(status, upstreamId),
                ReplicationFilter.of(status));
    }

    private static boolean isRelayed(Map<String, String> status, long upstreamId) {
        String mariaDbGtids = text(status, "Gtid_Replica_Pos");
        return (!mariaDbGtids.isEmpty() && !mariaDbGtids.contains("-" + upstreamId + "-"))
                || Stream.of(text(status, "Retrieved_Gtid_Set").split(",", -1))
                        .anyMatch(gtids -> !gtids.isBlank() && !gtids.contains(text(status, "Source_UUID")));
    }

    private static String text(Map<String, String> status, String column) {
        return status.getOrDefault(column, "");
    }

    private static long number(Map<String, String> status, String column) {
        return text(status, column).isEmpty() ? 0 : Long.parseLong(text(status, column));
    }

    // The status takes a privilege that a primary's account need not have. The heartbeat period shows only for the
    // unnamed channel, and the position stays after a promotion until the server logs a transaction of its own.
    private static List<ReplicationChannel> guessOnMariaDb(Connection connection) throws SQLException {
        List<String> signs = Queries.rows(connection, """
                SELECT SUM(IF(variable_name = 'SLAVES_RUNNING' OR variable_name = 'SLAVE_HEARTBEAT_PERIOD', variable_value, 0)) > 0,
                  SUM(IF(variable_name = 'SLAVES_RUNNING', variable_value, 0)) > 0,
                  @@gtid_slave_pos <> '' AND @@gtid_slave_pos = @@gtid_current_pos
                FROM information_schema.global_status WHERE variable_name LIKE 'SLAVE%'""").get(0);
        return signs.contains("1")
                ? hidden(signs.get(1).equals("1") ? State.HIDDEN_RUNNING : State.HIDDEN_STOPPED)
                : List.of();
    }

    // Only an account that polls lacks the privilege here.
    private static List<ReplicationChannel> guessOnMySql(Connection connection) throws SQLException {
        return Queries.value(connection, "SELECT @@global.read_only").equals("1")
                ? hidden(State.HIDDEN_STOPPED)
                : List.of();
    }

    private static List<ReplicationChannel> hidden(State state) {
        FileOffset nowhere = new FileOffset("", 0);
        return List.of(new ReplicationChannel(
                "", state, 0, nowhere, nowhere, 0, 0, Duration.ZERO, false, ReplicationFilter.NONE));
    }
}
