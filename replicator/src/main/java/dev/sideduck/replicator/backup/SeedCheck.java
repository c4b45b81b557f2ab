package dev.sideduck.replicator.backup;

import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.inspect.ServerInspector;
import dev.sideduck.replicator.pipeline.Resumption;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.source.SourceConnector;
import dev.sideduck.replicator.store.StoredPosition;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a backup fits this sidecar. Each check throws the reason why not. */
record SeedCheck(ReplicatorConfig config, Manifest manifest) {

    void settings() throws BackupException {
        if (manifest.format() != BackupFormat.SIDEDUCK) {
            throw new BackupException(
                    "it was made with --format " + manifest.format().word() + ", for other engines");
        }
        List<String> wanted = Manifest.selectionOf(config);
        if (!wanted.equals(manifest.selection())) {
            throw new BackupException(
                    "its table selection is " + manifest.selection() + ", and this sidecar's is " + wanted);
        }
    }

    /**
     * While the source cannot be asked, the same address has to do, as it does for a sidecar that restarts then. The
     * replicator still compares the checkpoint before it applies anything.
     */
    void source(@Nullable StoredPosition checkpoint) throws BackupException, InterruptedException {
        String unknown = "it has no binlog position";
        try {
            if (checkpoint != null && TableRule.needsBinlog(config.rules())) {
                Optional<String> obstacle = obstacle(checkpoint);
                if (obstacle.isPresent()) {
                    throw new BackupException("it cannot be brought up to date: " + obstacle.get());
                }
                return;
            }
        } catch (BackupException e) {
            throw e;
        } catch (SQLException | IOException e) {
            unknown = "the source cannot be reached";
        }
        if (!Manifest.sourceOf(config).equals(manifest.source())) {
            throw new BackupException("it was made from another address, " + manifest.source() + ", and " + unknown
                    + " to tell whether that is the same server");
        }
    }

    private Optional<String> obstacle(StoredPosition checkpoint)
            throws SQLException, IOException, InterruptedException {
        try (SourceConnections connections = new SourceConnections(new SourceConnector(config.source()))) {
            Connection control = connections.open();
            return Resumption.obstacle(
                    checkpoint, new BinlogStatus(control, ServerInspector.read(control)), connections);
        }
    }
}
