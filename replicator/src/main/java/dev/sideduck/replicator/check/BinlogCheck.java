package dev.sideduck.replicator.check;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.ReplicationChannel;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether the binlog holds every change, as rows, for long enough. */
record BinlogCheck(BinlogStatus status, SourceServer server, SourceConfig source) {
    private static final String NAME = "binlog";
    private static final String IN_FILE = " under [mysqld] in the source's my.cnf";
    private static final Duration SHORT_RETENTION = Duration.ofHours(6);

    static final Finding UNLOGGED_REPLICA = Finding.failure(
            NAME,
            "the source is itself a replica, and does not log the changes that it receives",
            "Put log_slave_updates=ON" + IN_FILE + " and restart it, or point --source at the primary.");

    List<Finding> run(List<String> databases, List<ReplicationChannel> channels) throws SQLException {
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
        // MariaDB does not log them by default, so a primary that once was a replica would always be refused.
        boolean replica = isOn("wsrep_on")
                || channels.stream()
                        .anyMatch(
                                channel -> !server.mariaDb() || !channel.state().isStopped());
        if (replica && !status.logsReplicaUpdates()) {
            problems.add(UNLOGGED_REPLICA);
        }
        filters(databases).ifPresent(problems::add);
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

    Optional<Finding> filters(List<String> databases) throws SQLException {
        BinlogStatus.Filters filters = status.filters();
        List<String> leftOut = databases.stream().filter(filters::leaveOut).toList();
        String remedy = "Remove binlog-do-db and binlog-ignore-db" + IN_FILE + ", and restart it.";
        if (!leftOut.isEmpty()) {
            return Optional.of(
                    Finding.failure(NAME, "the binlog leaves out changes to " + String.join(", ", leftOut), remedy));
        } else if (filters.isEmpty() || source.acceptsFilters()) {
            return Optional.empty();
        }
        return Optional.of(
                Finding.failure(
                        NAME,
                        "the binlog has filters, which hide a TRUNCATE or ALTER of any table when the session's default database is filtered",
                        remedy
                                + "\nOr, if all DDL is run with its own table's database as the default, set accept_binlog_filters: true."));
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
