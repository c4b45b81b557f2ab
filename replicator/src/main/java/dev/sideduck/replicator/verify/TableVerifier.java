package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.apply.ChangeRecorder;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.pipeline.ActiveSession;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.RowTooLargeException;
import dev.sideduck.replicator.types.UndecodableException;
import dev.sideduck.replicator.verify.TableResult.Outcome;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Verifies a run's tables, one after another, and starts a table again when DDL or a lost connection disturbs it. */
final class TableVerifier implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(TableVerifier.class);
    private static final int ATTEMPTS = 4;
    private static final int ROUNDS = 5;
    private static final int SYNTAX_ERROR = 1064;

    private final Verification run;
    private final Replication replication;
    private final Database database;
    private final Throttle throttle;
    private final long bufferBytes;
    private @Nullable SourcePool pool;
    private @Nullable Interruption hopeless;
    private Differences repaired = Differences.NONE;

    TableVerifier(Verification run, Replication replication, Database database, Throttle throttle, long bufferBytes) {
        this.run = run;
        this.replication = replication;
        this.database = database;
        this.throttle = throttle;
        this.bufferBytes = bufferBytes;
    }

    TableResult verify(TableName name) throws InterruptedException {
        repaired = Differences.NONE;
        try {
            return withRetries(isRetry -> attempt(name, isRetry));
        } catch (Interruption last) {
            return new TableResult(name, Outcome.FAILED, 0, repaired, 0, last.getMessage(), Instant.now());
        }
    }

    /** Throws an {@link Interruption} if the source cannot be asked. */
    List<TableResult> unloggedTables() throws InterruptedException {
        return withRetries(isRetry -> {
            UnloggedTables unlogged = new UnloggedTables(run, replication, pool());
            List<TableResult> results = new ArrayList<>();
            for (TableName name : unlogged.find()) {
                results.add(unlogged.settle(name));
            }
            return results;
        });
    }

    private interface Work<T> {
        T run(boolean isRetry) throws SQLException, IOException, InterruptedException;
    }

    private <T> T withRetries(Work<T> work) throws InterruptedException {
        Interruption last = hopeless;
        for (int tries = 1;
                last == null || (last.reach() == Interruption.Reach.ATTEMPT && tries <= ATTEMPTS);
                tries++) {
            try {
                return work.run(tries > 1);
            } catch (CancellationException e) {
                throw e;
            } catch (SQLException | IOException | RuntimeException e) {
                // A connection may be in the middle of a result.
                close();
                run.checkWanted();
                last = explain(e);
            }
        }
        if (last.reach() == Interruption.Reach.RUN) {
            hopeless = last;
        }
        throw last;
    }

    private TableResult attempt(TableName name, boolean isRetry)
            throws SQLException, IOException, InterruptedException {
        replication.awaitFresh(run, name);
        TrackedTable table = replication.tracked(name);
        if (table == null || table instanceof TrackedTable.Parent) {
            return TableResult.whole(name, Outcome.SKIPPED, "It was dropped or renamed.");
        } else if (table.live() == null) {
            throw Interruption.redefined();
        }
        Attempt attempt = new Attempt(run, table, replication, pool(), throttle, bufferBytes);
        try {
            Optional<String> mismatch = DefinitionCheck.mismatch(
                    attempt.source(), attempt.layout(), attempt.pool().link().charsets());
            return mismatch.isPresent()
                    ? differsAsWhole(attempt, new UndecodableException(mismatch.get()))
                    : compare(attempt);
        } catch (RowTooLargeException e) {
            // The copy may well hold the row, and a new one could not.
            throw new Interruption(Interruption.Reach.TABLE, "It cannot be compared, as " + e.getMessage() + ".");
        } catch (UndecodableException e) {
            // A value that came and went through the binlog is not there a second time.
            if (!isRetry) {
                throw e;
            }
            close();
            return differsAsWhole(attempt, e);
        }
    }

    private SourcePool pool() {
        ActiveSession link = replication.currentLink();
        if (pool == null || !pool.link().equals(link)) {
            close();
            pool = new SourcePool(link);
            run.onCancel(pool::close);
        }
        return pool;
    }

    private TableResult compare(Attempt attempt) throws SQLException, IOException, InterruptedException {
        try (StoreConnection store = database.connect()) {
            ChunkChecksums checksums = new ChunkChecksums(store, new RowDigest(attempt.layout()));
            attempt.rows().scan(checksums::add);
            attempt.awaitFresh();
            long suspects = checksums.findSuspects(Recheck.SUSPECTS);
            Differences differing = Differences.NONE;
            Recheck recheck = new Recheck(attempt, store);
            for (int round = 1; round <= ROUNDS && suspects > 0; round++) {
                boolean repair = run.request().repair() && round < ROUNDS;
                Recheck.Round found = recheck.run(suspects, repair);
                if (repair) {
                    repaired = repaired.plus(found.differences());
                } else {
                    differing = differing.plus(found.differences());
                }
                suspects = found.suspects();
            }
            Outcome outcome =
                    differing.total() > 0 ? Outcome.DIFFERENT : repaired.total() > 0 ? Outcome.REPAIRED : Outcome.EQUAL;
            return new TableResult(
                    attempt.table().name(),
                    outcome,
                    checksums.sourceRows(),
                    outcome == Outcome.DIFFERENT ? differing : repaired,
                    suspects,
                    null,
                    Instant.now());
        }
    }

    /** The source has a definition or a value that this copy cannot hold. Only a new copy repairs that. */
    @SuppressWarnings("ReferenceEquality")
    private TableResult differsAsWhole(Attempt attempt, UndecodableException reason) throws InterruptedException {
        TableName name = attempt.table().name();
        attempt.awaitFresh();
        TrackedTable now = replication.tracked(name);
        // Compares by identity, as DDL that was undone since has replaced the definition with an equal one.
        if (now == null
                || !ChangeRecorder.isSameCopy(attempt.table(), now)
                || now.lastSchema() != attempt.table().lastSchema()) {
            throw Interruption.redefined();
        }
        if (!run.request().repair()) {
            return TableResult.whole(name, Outcome.DIFFERENT, "It needs a new copy, as " + reason.getMessage() + ".");
        }
        attempt.onWriter(null, new WriterCommand.CopyAgain(name, reason));
        attempt.awaitFresh();
        return TableResult.whole(name, Outcome.REPAIRED, "Its copy was replaced, as " + reason.getMessage() + ".");
    }

    // Some of MySQL's and Java's messages quote values.
    private static Interruption explain(Exception failure) {
        String message;
        if (failure instanceof Interruption interruption) {
            return interruption;
        } else if (failure instanceof SQLException sql) {
            boolean quotesNothing = SourceConnections.isConnectionFailure(sql)
                    || (String.valueOf(sql.getSQLState()).startsWith("42") && sql.getErrorCode() != SYNTAX_ERROR);
            message = "The source cannot be read: "
                    + (quotesNothing ? sql.getMessage() : "MySQL error " + sql.getErrorCode());
        } else if (failure instanceof IOException || failure instanceof UndecodableException) {
            message = "The source cannot be read: " + failure.getMessage();
        } else if (failure instanceof StoreException) {
            message = "DuckDB failed: " + failure.getMessage();
        } else {
            message = "Its rows cannot be read: " + failure.getClass().getSimpleName() + " at "
                    + (failure.getStackTrace().length == 0 ? "an unknown place" : failure.getStackTrace()[0]);
        }
        log.debug("A try at verifying a table failed. {}", message);
        return new Interruption(Interruption.Reach.ATTEMPT, message);
    }

    @Override
    public void close() {
        if (pool != null) {
            pool.close();
        }
    }
}
