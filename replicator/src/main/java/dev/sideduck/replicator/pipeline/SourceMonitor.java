package dev.sideduck.replicator.pipeline;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.binlog.Origin;
import dev.sideduck.replicator.check.Finding;
import dev.sideduck.replicator.check.Preflight;
import dev.sideduck.replicator.check.Rechecks;
import dev.sideduck.replicator.pipeline.UpstreamLag.Verdict;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.ReplicationChannel;
import dev.sideduck.replicator.source.ReplicationFilter;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Freshness;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for whatever keeps the source's binlog from holding all that was committed, there or upstream. The prober runs it. */
final class SourceMonitor {
    private final BinlogStatus status;
    private final ReplicatorConfig config;
    private final Freshness freshness;
    private final Supplier<@Nullable Origin> lastWrite;
    private final Runnable onMissedChanges;
    private final UpstreamLag upstream;
    private final Rechecks rechecks;
    private List<ReplicationChannel> channels = List.of();
    private @Nullable String omission;
    private boolean missedChanges;
    private long asOf;

    /**
     * Refuses a source whose binlog has filters that were not accepted.
     *
     * @param continues whether the stream leads on from the copy, so that what is known of its lag still holds
     * @param onMissedChanges has the next connection copy all tables again
     */
    SourceMonitor(
            BinlogStatus status,
            ReplicatorConfig config,
            Freshness freshness,
            boolean continues,
            Supplier<@Nullable Origin> lastWrite,
            Runnable onMissedChanges)
            throws SQLException {
        this.status = status;
        this.config = config;
        this.freshness = freshness;
        this.lastWrite = lastWrite;
        this.onMissedChanges = onMissedChanges;
        SourceServer server = status.server();
        asOf = continues ? freshness.latest().asOf() : 0;
        upstream = new UpstreamLag(
                Long.parseLong(server.variable("server_id", "0")), ReplicationChannel.privilege(server), asOf);
        rechecks = new Rechecks(config);
        Optional<Finding> filters = Preflight.binlogFilters(status, config);
        if (filters.isPresent()) {
            onMissedChanges.run();
            throw new SetupException(filters.get().asProblem());
        }
    }

    boolean isReplica() {
        return !channels.isEmpty();
    }

    /**
     * Tells as of when the source is complete. The end of its binlog has to be read afterwards.
     *
     * @param thorough whether to look at what seldom changes, too
     */
    Verdict judge(long now, boolean thorough, boolean readOnly, long clockOffset) throws SQLException {
        if (thorough || isReplica()) {
            channels = ReplicationChannel.read(status.connection(), status.server());
        }
        if (thorough) {
            // A privilege of the whole server counts only on a new connection.
            if (rechecks.poll(status.connection())
                    && channels.stream().anyMatch(channel -> channel.state().isHidden())) {
                throw new SQLException("the account's grants changed");
            }
            omission = logsNothing().or(this::filteredTable).orElse(null);
        }
        Verdict verdict =
                upstream.judge(new UpstreamLag.Reading(now, channels, readOnly, lastWrite.get(), clockOffset));
        asOf = omission == null ? verdict.asOf() : Math.min(asOf, verdict.asOf());
        return new Verdict(
                asOf, omission != null ? omission : verdict.problem() != null ? verdict.problem() : rechecks.problem());
    }

    private Optional<String> logsNothing() throws SQLException {
        if (TableRule.needsBinlog(config.rules())
                && !status.logsReplicaUpdates()
                && channels.stream().anyMatch(channel -> !channel.state().isStopped())) {
            missedChanges = true;
            onMissedChanges.run();
            return Optional.of(Preflight.UNLOGGED_REPLICA.asProblem());
        } else if (missedChanges) {
            throw new SQLException("it received changes that it did not log");
        }
        return Optional.empty();
    }

    private Optional<String> filteredTable() {
        if (config.source().acceptsFilters()
                || channels.isEmpty()
                || channels.stream().anyMatch(channel -> channel.filter().equals(ReplicationFilter.NONE))) {
            return Optional.empty();
        }
        CommitView view = freshness.latest();
        return Stream.concat(view.catalog().tables().keySet().stream(), view.catalog().awaitingCopy().stream())
                .filter(table ->
                        channels.stream().noneMatch(channel -> channel.filter().passes(table)))
                .min(TableName::compareTo)
                .map(table -> "The source is a replica whose filters may leave out changes to " + table
                        + ". Remove the filter there, leave the table out of `tables`, or set accept_binlog_filters.");
    }
}
