package dev.sideduck.replicator.lake;

import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.lake.catalog.TableDraft;
import dev.sideduck.replicator.lake.files.RowsDigest;
import dev.sideduck.replicator.lake.files.SerialStore;
import dev.sideduck.replicator.lake.files.TableRevision;
import dev.sideduck.replicator.lake.files.TableShape;
import dev.sideduck.replicator.lake.files.TableUpkeep;
import dev.sideduck.replicator.store.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** One table in one round. The steps are {@link #prepare}, {@link #extract} and {@link #upload}; the round commits. */
final class TablePublication {
    private static final String POSITION = "sideduck.position";
    private static final String AS_OF = "sideduck.as-of";

    private final LakeTable table;
    private final TableClaims.Granted granted;
    private final TableDraft draft;
    private final SerialStore store;
    private final Path work;
    private final String duckDbVersion;
    private TableShape shape;
    private @Nullable String patchable;
    private @Nullable TableRevision revision;
    private Instant asOf = Instant.EPOCH;

    TablePublication(
            LakeTable table,
            TableClaims.Granted granted,
            TableShape shape,
            SerialStore store,
            Path work,
            String duckDbVersion) {
        this.table = table;
        this.granted = granted;
        this.draft = granted.draft();
        this.shape = shape;
        this.store = store;
        this.work = work.resolve(table.indexFolder().getFileName());
        this.duckDbVersion = duckDbVersion;
    }

    LakeTable table() {
        return table;
    }

    TableDraft draft() {
        return draft;
    }

    LakeJournal.Claim claim() {
        return granted.claim();
    }

    /** Fetches all that {@link #extract} needs from the lake. */
    void prepare(int leastFormatVersion) throws IOException {
        table.list(draft);
        if (draft.metadata().formatVersion() < leastFormatVersion) {
            draft.edit(edit -> edit.upgradeFormatVersion(leastFormatVersion));
        }
        CommitStamp own = granted.own();
        if (own != null
                && own.describesRowsOf(draft.metadata())
                && own.shape().equals(fingerprint())
                && table.index(store, draft, shape)) {
            patchable = own.shape();
        }
    }

    private String fingerprint() {
        return shape.fingerprint(draft.metadata(), duckDbVersion);
    }

    /** Writes local files from the snapshot, without touching the network. */
    void extract(LakeSnapshot snapshot, StoredTable stored, Database database) throws IOException {
        asOf = snapshot.asOf(table.name());
        LakeJournal.Backlog backlog = snapshot.backlogs().get(LakeJournal.id(table.name()));
        shape = table.shape(stored);
        boolean anew = !fingerprint().equals(patchable)
                || (backlog != null
                        && !Objects.equals(backlog.kind(), shape.identity().kind()));
        TableMetadata metadata = draft.metadata();
        shape = shape.withDateTexts(
                metadata.schema(),
                condition -> (anew || backlog != null)
                        && store.count("(FROM " + stored.sqlName() + " WHERE " + condition + " LIMIT 1)") > 0);
        Schema schema = shape.schema(metadata.schema(), metadata.lastColumnId());
        boolean isRedefined = !schema.sameSchema(metadata.schema());
        if (isRedefined) {
            draft.edit(
                    edit -> edit.setCurrentSchema(schema, Math.max(metadata.lastColumnId(), schema.highestFieldId())));
        }
        TableRevision next = table.revision(store, draft, shape, work);
        if (anew) {
            next.writeAll(database.memoryBytes());
        } else if (!next.writeChanges(
                        backlog == null ? null : LakeJournal.changedRows(table.name()),
                        table.countIdleRound(),
                        database.memoryBytes())
                && !isRedefined) {
            // A tag shows the columns of its snapshot, so new columns need one even without new rows.
            return;
        }
        revision = next;
    }

    RowsDigest digestOfCopy() {
        return RowsDigest.ofCopy(store, shape);
    }

    RowsDigest digestOfLake() throws IOException {
        return RowsDigest.ofLake(store, shape, draft, work);
    }

    /** Leaves the draft ready for its commit. A table without changes gets only the tag and the position. */
    void upload(LakeSnapshot snapshot) throws IOException {
        Map<String, String> forReaders = Map.of(
                POSITION,
                LakeSnapshot.isPolled(snapshot.view(), table.name()) ? "" : snapshot.position(),
                AS_OF,
                asOf.truncatedTo(ChronoUnit.MILLIS).toString());
        if (revision != null) {
            revision.upload(forReaders);
        }
        TableUpkeep.tag(draft, snapshot.time());
        new CommitStamp(
                        table.name(),
                        claim().pending(),
                        draft.metadata().currentSnapshot().snapshotId(),
                        fingerprint(),
                        snapshot.source(),
                        asOf.toEpochMilli(),
                        System.currentTimeMillis())
                .putIn(draft, forReaders);
    }

    CommitStamp stamp() {
        return CommitStamp.of(draft.metadata()).orElseThrow();
    }

    /** Only if it is certain that there was no commit. */
    void discard() {
        if (revision != null) {
            revision.discard();
        }
    }
}
