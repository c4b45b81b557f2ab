package dev.sideduck.replicator.lake;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.LakeStatus;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.lake.catalog.TableDraft;
import dev.sideduck.replicator.lake.files.PositionIndex;
import dev.sideduck.replicator.lake.files.SerialStore;
import dev.sideduck.replicator.lake.files.TableFiles;
import dev.sideduck.replicator.lake.files.TableRevision;
import dev.sideduck.replicator.lake.files.TableShape;
import dev.sideduck.replicator.lake.files.TableUpkeep;
import dev.sideduck.replicator.store.Folders;
import dev.sideduck.replicator.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's way into the lake, round after round. One thread at a time works on it, and any may ask its {@link #status}. */
final class LakeTable {
    private static final Logger log = LoggerFactory.getLogger(LakeTable.class);

    private final TableName name;
    private final List<String> orderBy;
    private final Path indexFolder;
    private final PositionIndex index;
    private volatile Standing standing;
    private TableFiles files = TableFiles.NONE;
    private long listedSnapshot;
    private boolean isIndexed;
    private int idleRounds;
    private Instant nextExpiry = Instant.MIN;
    private Instant nextSweep = Instant.MIN;

    private record Standing(
            String lakeName,
            LakeStatus.State state,
            Instant asOf,
            @Nullable String problem) {}

    LakeTable(TableName name, List<String> orderBy, Path indexes, Instant asOf) {
        this.name = name;
        this.orderBy = orderBy;
        this.indexFolder = indexes.resolve(Long.toHexString(LakeJournal.id(name)));
        this.index = new PositionIndex(indexFolder);
        this.standing = new Standing("", LakeStatus.State.WAITING, asOf, null);
    }

    TableName name() {
        return name;
    }

    Instant asOf() {
        return standing.asOf();
    }

    Path indexFolder() {
        return indexFolder;
    }

    TableShape shape(StoredTable stored) {
        return new TableShape(stored, orderBy);
    }

    /** Lists the files of the lake's table, unless they are known. */
    void list(TableDraft draft) throws IOException {
        Snapshot current = draft.metadata().currentSnapshot();
        long id = current == null ? -1 : current.snapshotId();
        if (id != listedSnapshot) {
            files = TableFiles.of(draft.metadata(), draft.io());
            listedSnapshot = id;
            isIndexed = false;
            idleRounds = 0;
        }
        index.retain(files);
    }

    /** Returns whether single rows can be found in the listed files. */
    boolean index(SerialStore store, TableDraft draft, TableShape shape) throws IOException {
        if (files.isPlain() && !isIndexed) {
            try {
                index.complete(store, files, shape, draft);
                isIndexed = true;
            } catch (StoreException | NotFoundException unreadable) {
                log.warn("A file of {} in the lake cannot be read, so the table is written anew", name);
            }
        }
        return isIndexed;
    }

    /** After a failure that a damaged index might have caused. */
    void forgetIndex() {
        Folders.delete(indexFolder);
        isIndexed = false;
    }

    TableRevision revision(SerialStore store, TableDraft draft, TableShape shape, Path work) {
        return new TableRevision(store, draft, shape, files, index, work);
    }

    int countIdleRound() {
        return idleRounds++;
    }

    /** Does what upkeep is due. */
    void tend(TableDraft committed) throws IOException {
        Instant now = Instant.now();
        if (now.isAfter(nextExpiry)) {
            nextExpiry = now.plus(TableUpkeep.retention(committed.metadata()).dividedBy(4));
            TableUpkeep.expire(committed);
        }
        if (now.isAfter(nextSweep)) {
            nextSweep = now.plus(TableUpkeep.orphanAge(committed.metadata()).dividedBy(4));
            TableUpkeep.removeOrphans(committed);
        }
    }

    /** Notes what the lake holds. */
    void found(TableIdentifier lakeName, @Nullable CommitStamp stamp) {
        Instant asOf = stamp == null ? standing.asOf() : Instant.ofEpochMilli(stamp.asOfMillis());
        standing = new Standing(lakeName.toString(), standing.state(), asOf, standing.problem());
    }

    void enter(LakeStatus.State state, @Nullable String problem) {
        if (state == LakeStatus.State.FAILING && state != standing.state()) {
            log.warn("{} is not published to the lake: {}", name, problem);
        } else if (state != standing.state() && state != LakeStatus.State.WAITING) {
            log.info(
                    state == LakeStatus.State.STANDBY
                            ? "{} is written to the lake by another sidecar, as {}"
                            : "{} is published to the lake as {}",
                    name,
                    standing.lakeName());
        }
        standing = new Standing(standing.lakeName(), state, standing.asOf(), problem);
    }

    LakeStatus.Table status() {
        Standing now = standing;
        double lag = Math.max(0, Duration.between(now.asOf(), Instant.now()).toMillis()) / 1e3;
        return new LakeStatus.Table(name, now.lakeName(), now.state(), lag, now.problem());
    }
}
