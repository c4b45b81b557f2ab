package dev.sideduck.replicator.check;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.inspect.ServerInspector;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.ReplicationChannel;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.source.SourceConnector;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs all checks. It changes nothing, on the source or on disk. */
public final class Preflight {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);

    public static final Finding UNLOGGED_REPLICA = BinlogCheck.UNLOGGED_REPLICA;

    private Preflight() {}

    public static boolean holdsCopy(Path dataDirectory) {
        return DirectoryCheck.holdsCopy(dataDirectory);
    }

    /** The findings in the order in which to show them. Checks that need a connection are left out if there is none. */
    public static List<Finding> run(ReplicatorConfig config) {
        return run(config, holdsCopy(config.dataDirectory()));
    }

    /** For a sidecar that is starting, and creates its file whether or not it had a copy. */
    public static List<Finding> run(ReplicatorConfig config, boolean hasCopy) {
        List<Finding> findings = new ArrayList<>();

        ConnectionCheck connectionCheck = new ConnectionCheck(config.source());
        try (SourceConnections connections = new SourceConnections(new SourceConnector(config.source()));
                Connection connection = connections.open()) {
            SourceConnector.setReadTimeout(connection, ANSWER_TIMEOUT);
            SourceServer server = ServerInspector.read(connection);
            findings.addAll(connectionCheck.succeeded(connection, server));
            Account account = Account.of(connection, server);
            boolean needsBinlog = TableRule.needsBinlog(config.rules());
            if (needsBinlog) {
                findings.add(new ReplicationGrantCheck(connections, connection, account).run());
            }
            TableCheck tables = new TableCheck(connection, server, account, config, hasCopy);
            findings.addAll(tables.run());
            List<ReplicationChannel> channels = ReplicationChannel.read(connection, server);
            if (needsBinlog) {
                findings.addAll(BinlogCheck.of(new BinlogStatus(connection, server), config.source())
                        .run(tables.databases(), channels));
            }
            if (!channels.isEmpty() && !findings.contains(UNLOGGED_REPLICA)) {
                findings.add(replica(channels, account, server));
            }
        } catch (SQLException | IOException e) {
            findings.add(connectionCheck.failed(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            findings.add(connectionCheck.failed(e));
        } catch (SetupException e) {
            findings.add(Finding.failure("settings", "a setting cannot be used", String.valueOf(e.getMessage())));
        }
        findings.add(DirectoryCheck.run(config.dataDirectory()));
        return List.copyOf(findings);
    }

    private static Finding replica(List<ReplicationChannel> channels, Account account, SourceServer server) {
        String name = "replica";
        String never = ", so the copy never counts as fresh";
        if (channels.stream().anyMatch(channel -> channel.state().isHidden())) {
            return Finding.warning(
                    name,
                    "the source seems to be a replica, and " + account.name() + " may not see its lag" + never,
                    account.grant(ReplicationChannel.privilege(server), "*.*"));
        }
        return channels.stream().allMatch(channel -> channel.state() == ReplicationChannel.State.RUNNING)
                ? Finding.ok(name, "the source is a replica, whose delay counts as lag")
                : Finding.warning(
                        name,
                        "the source is a replica that is not replicating" + never,
                        "Run on the source: START REPLICA; or, if it has become the primary: RESET REPLICA ALL;");
    }

    /** The check of the binlog's filters alone, for a source that may have been restarted with new ones. */
    public static Optional<Finding> binlogFilters(BinlogStatus status, ReplicatorConfig config) throws SQLException {
        if (!TableRule.needsBinlog(config.rules()) || status.filters().isEmpty()) {
            return Optional.empty();
        }
        SourceServer server = status.server();
        TableCheck tables =
                new TableCheck(status.connection(), server, Account.of(status.connection(), server), config, true);
        return BinlogCheck.of(status, config.source()).filters(tables.databases());
    }
}
