package dev.sideduck.replicator.session;

import dev.sideduck.replicator.apply.Applier;
import dev.sideduck.replicator.apply.NeedsCopyException;
import dev.sideduck.replicator.apply.Workspace;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.ArrayList;
import java.util.List;

/**
 * The work in the open DuckDB transaction. When a table turns out to need a copy, all of it is rolled back and run
 * again with that table stale, so that the stale table stays as of the last commit while the others go on.
 */
final class Batch {
    private final StoreConnection store;
    private final Workspace workspace;
    private final Applier applier;
    private final List<Runnable> steps = new ArrayList<>();
    private boolean repeatable = true;
    private int done;

    Batch(StoreConnection store, Workspace workspace, Applier applier) {
        this.store = store;
        this.workspace = workspace;
        this.applier = applier;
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
                if (!repeatable || !workspace.condemn(e)) {
                    throw e;
                }
                store.rollback();
                applier.discard();
                workspace.rollBack();
                done = 0;
            }
        }
    }

    void flush() {
        run(applier::flush);
    }

    /** Writes the steps so far and frees their memory, in the middle of a source transaction. */
    void spill() {
        flush();
        clear();
        repeatable = false;
    }

    void clear() {
        steps.clear();
        done = 0;
        repeatable = true;
    }
}
