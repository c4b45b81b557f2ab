package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.binlog.TransactionAssembler;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.source.BinlogClient;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.CommitBarrier;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.store.StoredPosition;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a session's stream starts.
 *
 * @param at null on a server whose files are not those of the checkpoint
 * @param byGtid whether to ask the source by GTID rather than by offset
 * @param gap why the stream does not lead on from the checkpoint, if it does not
 */
public record Resumption(
        @Nullable FileOffset at,
        @Nullable GtidSet gtids,
        boolean byGtid,
        @Nullable String gap) {
    static final Resumption NO_STREAM = new Resumption(null, null, false, null);

    private static final String REMEDY =
            " Replication is stopped and the copy is untouched. Point --source at the right server, or run `sideduck resync` to copy this one.";

    /** From the end of the binlog, with new copies of all tables. */
    static Resumption anew(BinlogStatus status, String gap) throws SQLException, InterruptedException {
        FileOffset end = status.end();
        if (status.server().mariaDb()) {
            return new Resumption(end, status.mariaDbGtidsAt(end), false, gap);
        }
        // The set may then name later transactions too, which does no harm: every copy will hold them.
        new CommitBarrier(status).await(end, null);
        return new Resumption(end, status.usesGtids() ? status.executed() : null, false, gap);
    }

    /**
     * Compares the checkpoint with what the server has.
     *
     * @throws WrongSourceException if going on, or starting over, could destroy rows that only the copy still has
     */
    static Resumption from(StoredPosition checkpoint, BinlogStatus status, SourceConnections connections)
            throws SQLException, IOException, InterruptedException {
        Position position = checkpoint.position();
        FileOffset at = position.at();
        GtidSet gtids = position.gtids();
        boolean hasGtids = gtids != null && !gtids.isEmpty() && status.usesGtids();
        boolean nothingPurged = gtids != null && hasGtids && gtids.containsAll(status.purged());
        boolean hasOurs = gtids != null && hasGtids && status.holds(gtids);
        boolean sameServer = checkpoint.sourceIdentity().equals(connections.identity());
        // MariaDB's uid changes with its host, so the same server id with the same file counts too.
        boolean sameServerId = serverId(checkpoint.sourceIdentity()).equals(serverId(connections.identity()));
        List<FileOffset> files = status.files();
        Optional<FileOffset> ourFile =
                files.stream().filter(file -> file.file().equals(at.file())).findFirst();

        if (sameServerId && ourFile.isPresent() && creationSecond(at.file(), connections) == position.fileCreated()) {
            if (!ourFile.get().reaches(at)) {
                throw lacksTransactions(position);
            }
            return new Resumption(at, gtids, nothingPurged, null);
        }
        FileOffset oldest = files.get(0);
        boolean purged = oldest.fileNumber() > at.fileNumber();
        if (sameServer && !purged) {
            if (creationSecond(oldest.file(), connections) < position.fileCreated()) {
                throw lacksTransactions(position);
            }
            return anew(status, "the source's binlog was reset");
        } else if (!sameServer && (!hasOurs || (sameServerId && !purged))) {
            throw new WrongSourceException("The source is not the server that this copy was made from"
                    + (hasGtids
                            ? ", or lacks transactions that the copy holds (" + gtids + ")."
                            : ", and without GTIDs no other can take its place.")
                    + REMEDY);
        }
        return hasOurs && nothingPurged
                ? new Resumption(null, gtids, true, null)
                : anew(status, "the source purged binlog files that were not read yet");
    }

    /** Why the stream cannot lead on from a checkpoint, if it cannot. */
    public static Optional<String> obstacle(
            StoredPosition checkpoint, BinlogStatus status, SourceConnections connections)
            throws SQLException, IOException, InterruptedException {
        try {
            return Optional.ofNullable(from(checkpoint, status, connections).gap());
        } catch (WrongSourceException e) {
            return Optional.of(String.valueOf(e.getMessage()).replace(REMEDY, ""));
        }
    }

    private static String serverId(String identity) {
        return identity.split("/", -1)[0];
    }

    private static WrongSourceException lacksTransactions(Position position) {
        return new WrongSourceException("The source lacks transactions that the copy holds (up to " + position
                + "), as after a restore or a crash that lost commits." + REMEDY);
    }

    private static long creationSecond(String file, SourceConnections connections)
            throws SQLException, IOException, InterruptedException {
        return TransactionAssembler.creationSecond(connections.binlog(), file);
    }

    /** A client that will start here. */
    BinlogClient start(SourceConnections connections) {
        return byGtid && gtids != null
                ? connections.binlog().after(gtids)
                : connections.binlog().from(Objects.requireNonNull(at));
    }
}
