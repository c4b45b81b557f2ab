package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.CommitBarrier;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.types.UndecodableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the binlog position of one table in a snapshot. MariaDB and Percona tell it. Elsewhere it is any position in a
 * window around the snapshot in which the table did not change; where that keeps failing, a brief lock makes one.
 */
final class ExactSnapshot {
    private static final int TRIES_BEFORE_LOCK = 20;
    private static final int TRIES_PER_ATTEMPT = 500;
    private static final int GLANCES_PER_TRY = 50;
    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final Set<Integer> LOCK_DENIED = Set.of(1044, 1142);

    private final CopyJob job;
    private final Writer writer;
    private final BinlogStatus reader;
    private final BinlogStatus observer;
    private final CommitBarrier barrier;

    /** The snapshot is opened on the reader's connection; the observer's stays outside it. */
    ExactSnapshot(CopyJob job, Writer writer, BinlogStatus reader, BinlogStatus observer) {
        this.job = job;
        this.writer = writer;
        this.reader = reader;
        this.observer = observer;
        this.barrier = new CommitBarrier(observer);
    }

    /** Opens a snapshot of an InnoDB table, which changes when any of {@code sources} does. */
    FileOffset open(Set<TableName> sources) throws SQLException, InterruptedException {
        begin();
        Optional<FileOffset> told = reader.snapshotPosition();
        if (told.isPresent()) {
            return told.get();
        }
        boolean mayLock = true;
        for (int tries = 1; tries <= TRIES_PER_ATTEMPT; tries++) {
            FileOffset from = openWindow();
            begin();
            Optional<FileOffset> quiet = closeWindow(from);
            if (quiet.isEmpty()) {
                quiet = openBetweenCommits();
            }
            if (quiet.isPresent()) {
                return quiet.get();
            }
            if (mayLock && tries % TRIES_BEFORE_LOCK == 0) {
                try {
                    return openUnderLock(sources);
                } catch (SQLException e) {
                    mayLock = e.getErrorCode() == LOCK_WAIT_TIMEOUT;
                    if (!mayLock && !LOCK_DENIED.contains(e.getErrorCode())) {
                        throw e;
                    }
                }
            }
        }
        throw new UndecodableException(
                "it needs a snapshot between two of its writes, and they never pause; give it a primary key, or grant LOCK TABLES");
    }

    /** A busy table changes within any window that waits for the stream, but rarely within three quick queries. */
    private Optional<FileOffset> openBetweenCommits() throws SQLException, InterruptedException {
        for (int glances = 1; glances <= GLANCES_PER_TRY; glances++) {
            FileOffset from = observer.end();
            if (barrier.isClear()) {
                begin();
                // The stream is asked only in the end, as it takes far longer to answer.
                if (glances > GLANCES_PER_TRY / 2) {
                    return closeWindow(from);
                }
                if (observer.end().equals(from)) {
                    return Optional.of(from);
                }
            }
        }
        return Optional.empty();
    }

    /** A position up to which every later snapshot sees everything. */
    FileOffset openWindow() throws SQLException, InterruptedException {
        job.checkWanted();
        Position position =
                writer.call(observer.end(), new WriterCommand.ReadMark()).position();
        barrier.await(position.at(), position.gtids());
        return position.at();
    }

    /** The end of the binlog, if the table did not change since the window opened. */
    Optional<FileOffset> closeWindow(FileOffset from) throws SQLException, InterruptedException {
        FileOffset to = observer.end();
        boolean changed = !to.equals(from) && writer.call(to, new WriterCommand.HasSpooled(job.id(), from, to));
        return changed ? Optional.empty() : Optional.of(to);
    }

    private void begin() throws SQLException {
        Queries.execute(reader.connection(), "START TRANSACTION WITH CONSISTENT SNAPSHOT");
    }

    private FileOffset openUnderLock(Set<TableName> tables) throws SQLException {
        Connection connection = observer.connection();
        Queries.execute(connection, "SET lock_wait_timeout = 1");
        try {
            Queries.execute(
                    connection,
                    tables.stream()
                            .map(table -> table.quoted() + " READ")
                            .collect(Collectors.joining(", ", "LOCK TABLES ", "")));
            begin();
            return observer.end();
        } finally {
            Queries.execute(connection, "UNLOCK TABLES");
            Queries.execute(connection, "SET lock_wait_timeout = DEFAULT");
        }
    }
}
