package dev.sideduck.replicator.check;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.source.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Whether the binlog holds every change, as rows, for long enough. */
record BinlogCheck(Connection connection, SourceServer server) {
    private static final String NAME = "binlog";
    private static final String IN_FILE = " under [mysqld] in the source's my.cnf";
    private static final Duration SHORT_RETENTION = Duration.ofHours(6);

    List<Finding> run(List<String> databases) throws SQLException {
        if (!isOn("log_bin") || server.variable("server_id", "").equals("0")) {
            return List.of(Finding.failure(
                    NAME,
                    isOn("log_bin") ? "the source has no server_id" : "the binlog is off",
                    "Put log_bin=binlog, binlog_format=ROW and server_id=1" + IN_FILE + ", and restart it."));
        }
        List<Finding> problems = new ArrayList<>();
        String format = server.variable("binlog_format", "ROW");
        if (!format.equals("ROW")) {
            problems.add(Finding.failure(
                    NAME,
                    "binlog_format is " + format + ", which leaves out the changed rows",
                    set("binlog_format", "ROW") + "\nThen let applications reconnect."));
        }
        if (!isOn("log_slave_updates") && !isOn("log_replica_updates") && isReplica()) {
            problems.add(Finding.failure(
                    NAME,
                    "the source is itself a replica, and does not log the changes that it receives",
                    "Put log_slave_updates=ON" + IN_FILE + " and restart it, or point --source at the primary."));
        }
        List<String> filtered = filtered(databases);
        if (!filtered.isEmpty()) {
            problems.add(Finding.failure(
                    NAME,
                    "the binlog leaves out changes to " + String.join(", ", filtered),
                    "Remove binlog-do-db and binlog-ignore-db" + IN_FILE + ", and restart it."));
        }
        long retention = Long.parseLong(server.variable("binlog_expire_logs_seconds", "0"));
        if (retention > 0 && retention < SHORT_RETENTION.toSeconds()) {
            problems.add(Finding.warning(
                    NAME,
                    "the binlog is kept for " + retention + " seconds; a longer outage means copying all tables again",
                    set("binlog_expire_logs_seconds", "604800")));
        }
        boolean gtids = server.mariaDb() || isOn("gtid_mode");
        return problems.isEmpty()
                ? List.of(Finding.ok(NAME, "in row format, " + (gtids ? "with GTIDs" : "without GTIDs")))
                : problems;
    }

    private boolean isReplica() throws SQLException {
        if (server.mariaDb()) {
            // Its status statement takes a further privilege.
            return isOn("wsrep_on")
                    || Queries.rows(connection, "SHOW GLOBAL STATUS LIKE 'Slaves_running'").stream()
                            .anyMatch(row -> !row.get(1).equals("0"));
        }
        return !rowsIfAllowed(server.version() >= 80022 ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS")
                .isEmpty();
    }

    private List<String> filtered(List<String> databases) throws SQLException {
        List<List<String>> status =
                rowsIfAllowed(server.isMySqlAtLeast(80200) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS");
        if (status.isEmpty()) {
            return List.of();
        }
        String only = server.trackedName(status.get(0).get(2));
        String ignored = server.trackedName(status.get(0).get(3));
        return databases.stream()
                .filter(name -> only.isEmpty() ? lists(ignored, name) : !lists(only, name))
                .toList();
    }

    private static boolean lists(String commaSeparated, String name) {
        return ("," + commaSeparated + ",").contains("," + name + ",");
    }

    /** A missing privilege has a finding of its own. */
    private List<List<String>> rowsIfAllowed(String sql) throws SQLException {
        try {
            return Queries.rows(connection, sql);
        } catch (SQLException e) {
            if (Account.isDenial(e)) {
                return List.of();
            }
            throw e;
        }
    }

    private String set(String variable, String value) {
        return server.isMySqlAtLeast(80000)
                ? "Run on the source: SET PERSIST " + variable + " = " + value + ";"
                : "Run on the source: SET GLOBAL " + variable + " = " + value + "; and put " + variable + "=" + value
                        + IN_FILE + ".";
    }

    private boolean isOn(String variable) {
        return server.variable(variable, "OFF").equals("ON");
    }
}
