package dev.sideduck.replicator.lake;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.lake.catalog.TableDraft;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.store.StateJson;
import dev.sideduck.replicator.store.StoredPosition;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What Sideduck's last commit left in a table's properties.
 *
 * @param commit a random name, by which its writer knows it again
 * @param shape see {@code TableShape.fingerprint}
 * @param asOfMillis when the table last held all that the source had committed
 */
record CommitStamp(
        TableName table,
        String commit,
        long snapshotId,
        String shape,
        SourcePoint source,
        long asOfMillis,
        long publishedMillis) {
    private static final String PROPERTY = "sideduck.stamp";

    /**
     * How far a copy had come.
     *
     * @param gtids empty unless they are MySQL's, which name the servers that they come from
     */
    record SourcePoint(String server, FileOffset at, String gtids) {
        static SourcePoint of(@Nullable StoredPosition stored, SourceConfig source, boolean mariaDb) {
            if (stored == null || stored.position().isNone()) {
                return new SourcePoint(source.host() + ":" + source.port(), Position.NONE.at(), "");
            }
            Position position = stored.position();
            return new SourcePoint(
                    stored.sourceIdentity(), position.at(), mariaDb ? "" : Objects.toString(position.gtids(), ""));
        }

        /** Whether this is the same source, and no earlier. */
        boolean reaches(SourcePoint other) {
            return other.gtids.isEmpty()
                    ? server.equals(other.server) && at.reaches(other.at)
                    : GtidSet.parse(false, gtids).containsAll(GtidSet.parse(false, other.gtids));
        }
    }

    /** Empty for a table that Sideduck did not create. */
    static Optional<CommitStamp> of(TableMetadata table) {
        return Optional.ofNullable(table.properties().get(PROPERTY))
                .map(json -> StateJson.read(json, CommitStamp.class));
    }

    void putIn(TableDraft draft, Map<String, String> forReaders) {
        Map<String, String> properties = new HashMap<>(forReaders);
        properties.put(PROPERTY, StateJson.write(this));
        draft.edit(edit -> edit.setProperties(properties));
    }

    /** Whether others have only compacted since, which changes no row. */
    boolean describesRowsOf(TableMetadata metadata) {
        Snapshot snapshot = metadata.currentSnapshot();
        while (snapshot != null && snapshot.snapshotId() != snapshotId) {
            if (!DataOperations.REPLACE.equals(snapshot.operation()) || snapshot.parentId() == null) {
                return false;
            } else if (snapshot.parentId() == snapshotId) {
                return true;
            }
            snapshot = metadata.snapshot(snapshot.parentId());
        }
        return snapshot != null;
    }
}
