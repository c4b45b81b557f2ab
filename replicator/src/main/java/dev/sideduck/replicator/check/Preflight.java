package dev.sideduck.replicator.check;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.inspect.ServerInspector;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.source.SourceConnector;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs all checks. It changes nothing, on the source or on disk. */
public final class Preflight {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);

    private Preflight() {}

    public static boolean holdsCopy(Path dataDirectory) {
        return DirectoryCheck.holdsCopy(dataDirectory);
    }

    /** The findings in the order in which to show them. Checks that need a connection are left out if there is none. */
    public static List<Finding> run(ReplicatorConfig config) {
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
            TableCheck tables = new TableCheck(connection, server, account, config);
            findings.addAll(tables.run());
            if (needsBinlog) {
                findings.addAll(new BinlogCheck(connection, server).run(tables.databases()));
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
}
