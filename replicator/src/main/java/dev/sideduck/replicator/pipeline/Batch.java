package dev.sideduck.replicator.pipeline;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.WriterPriority;
import dev.sideduck.replicator.apply.Applier;
import dev.sideduck.replicator.apply.DriftPauseException;
import dev.sideduck.replicator.apply.NeedsCopyException;
import dev.sideduck.replicator.apply.Workspace;
import dev.sideduck.replicator.binlog.SourceTransaction;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The work in the open DuckDB transaction, which can be rolled back and run again. That happens when queries have taken
 * the memory, and when a table turns out to need a copy: it then stays as of the last commit while the others go on.
 */
final class Batch {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    // A query that fills the memory mostly fails by itself a moment later.
    private static final int SHORTAGES_BEFORE_CLAIM = 5;
    private static final int MOST_SHORTAGES = 8;

    private final StoreConnection store;
    private final Workspace workspace;
    private final Applier applier;
    private final WriterPriority writerPriority;
    private final List<Runnable> steps = new ArrayList<>();
    private final Map<TableName, Integer> skipped = new HashMap<>();
    private @Nullable NeedsCopyException skipAgain;
    private boolean repeatable = true;
    private boolean claimsNextSpill;
    private int done;
    private int shortages;

    Batch(StoreConnection store, Workspace workspace, Applier applier, WriterPriority writerPriority) {
        this.store = store;
        this.workspace = workspace;
        this.applier = applier;
        this.writerPriority = writerPriority;
    }

    /**
     * Adds a step and runs it.
     *
     * @throws NeedsCopyException if the steps to run again were forgotten, so that the binlog must be read again
     */
    void run(Runnable step) {
        steps.add(step);
        while (done < steps.size()) {
            try {
                steps.get(done).run();
                done++;
            } catch (NeedsCopyException e) {
                int failures = skipped.merge(e.table(), 1, Integer::sum);
                if (!repeatable || failures > 2) {
                    throw e;
                }
                // A table that fails without the batch's changes fails on its pending ones.
                NeedsCopyException failure = failures == 1 ? e : e.ofLog();
                steps.add(0, () -> workspace.copies().skip(failure));
                startAgain();
            } catch (StoreException e) {
                if (!repeatable || !e.isPassing() || shortages == MOST_SHORTAGES) {
                    throw withSuspect(e);
                }
                awaitMemory();
                startAgain();
            } catch (DriftPauseException e) {
                throw e;
            } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
                throw withSuspect(e);
            }
        }
    }

    private BatchFailedException withSuspect(Throwable failure) {
        return new BatchFailedException(workspace.suspect().orElse(null), failure);
    }

    /** Keeps a table from the batch, now and again at the next source transaction, which may be the one that creates it. */
    void skip(NeedsCopyException failure) {
        skipAgain = failure;
        run(() -> workspace.copies().skip(failure));
    }

    void apply(SourceTransaction transaction, FileOffset start) {
        NeedsCopyException failure = skipAgain;
        skipAgain = null;
        if (failure != null) {
            run(() -> workspace.copies().skip(failure));
        }
        run(() -> applier.apply(transaction, start));
    }

    private void awaitMemory() {
        if (shortages == SHORTAGES_BEFORE_CLAIM) {
            writerPriority.claim();
        }
        LockSupport.parkNanos(FIRST_PAUSE_NANOS << shortages++);
    }

    private void startAgain() {
        store.abandon();
        applier.discard();
        workspace.rollBack();
        done = 0;
    }

    void flush() {
        run(applier::flush);
    }

    /** Keeps queries away from the next transaction that is too large to run again. */
    void claimNextSpill() {
        claimsNextSpill = true;
    }

    /** Writes the steps so far and frees their memory, in the middle of a source transaction. */
    void spill() {
        if (claimsNextSpill) {
            claimsNextSpill = false;
            writerPriority.claim();
        }
        flush();
        forgetSteps();
        repeatable = false;
    }

    /** Runs the last step, after which nothing is left to roll back. */
    void finish(Runnable step) {
        run(step);
        forgetSteps();
        repeatable = true;
        shortages = 0;
        skipped.clear();
        writerPriority.release();
    }

    private void forgetSteps() {
        steps.clear();
        done = 0;
    }
}
