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
record BinlogCheck(BinlogStatus status, SourceServer server, SourceConfig source, Hosting hosting) {
    private static final String NAME = "binlog";

    private static final Duration SHORT_RETENTION = Duration.ofHours(6);

    static final Finding UNLOGGED_REPLICA = Finding.failure(
            NAME,
            "the source is itself a replica, and does not log the changes that it receives",
            "Start it with log_slave_updates=ON, or point --source at the primary.");

    static BinlogCheck of(BinlogStatus status, SourceConfig source) throws SQLException {
        return new BinlogCheck(
                status, status.server(), source, Hosting.of(status.connection(), status.server(), source.host()));
    }

    List<Finding> run(List<String> databases, List<ReplicationChannel> channels) throws SQLException {
        if (!isOn("log_bin") || server.variable("server_id", "").equals("0")) {
            return List.of(Finding.failure(
                    NAME,
                    isOn("log_bin") ? "the source has no server_id" : "the binlog is off",
                    hosting.binlogRemedy()));
        }
        List<Finding> problems = new ArrayList<>();
        String format = server.variable("binlog_format", "ROW");
        if (!format.equals("ROW")) {
            problems.add(Finding.failure(
                    NAME,
                    "binlog_format is " + format + ", which leaves out the changed rows",
                    hosting.set(server, "binlog_format", "ROW") + "\nThen let applications reconnect."));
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
        retention().ifPresent(problems::add);
        boolean gtids = server.mariaDb() || isOn("gtid_mode");
        return problems.isEmpty()
                ? List.of(Finding.ok(
                        NAME,
                        "in row format, " + (gtids ? "with GTIDs" : "without GTIDs")
                                + (hosting == Hosting.SELF ? "" : ", on " + hosting.title())))
                : problems;
    }

    Optional<Finding> filters(List<String> databases) throws SQLException {
        BinlogStatus.Filters filters = status.filters();
        List<String> leftOut = databases.stream().filter(filters::leaveOut).toList();
        String remedy =
                "Remove binlog-do-db and binlog-ignore-db from " + hosting.startupSettings() + ", and restart it.";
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

    private Optional<Finding> retention() throws SQLException {
        String outage = "outage means copying all tables again";
        if (hosting == Hosting.RDS || hosting == Hosting.AURORA) {
            long hours = Hosting.rdsRetentionHours(status.connection());
            String state = hours < 0
                    ? "hidden from this account; unless it is set, any "
                    : hours == 0 ? "not set, so any " : hours + "; a longer ";
            return hours >= SHORT_RETENTION.toHours()
                    ? Optional.empty()
                    : Optional.of(
                            Finding.warning(
                                    NAME,
                                    hosting.title() + "'s binlog retention hours is " + state + outage,
                                    "Run on the source as its master user: CALL mysql.rds_set_configuration('binlog retention hours', 168);"));
        }
        long seconds = Long.parseLong(server.variable("binlog_expire_logs_seconds", "0"));
        // To MySQL itself 0 means for ever, but Azure then deletes a file as soon as it is done with it.
        return seconds >= SHORT_RETENTION.toSeconds() || (seconds == 0 && hosting != Hosting.AZURE)
                ? Optional.empty()
                : Optional.of(Finding.warning(
                        NAME,
                        "the binlog is kept for " + seconds + " seconds; a longer " + outage,
                        hosting.set(server, "binlog_expire_logs_seconds", "604800")));
    }

    private boolean isOn(String variable) {
        return server.variable(variable, "OFF").equals("ON");
    }
}
