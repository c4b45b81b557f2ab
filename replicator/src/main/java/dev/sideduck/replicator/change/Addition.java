package dev.sideduck.replicator.change;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.RowBatch;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whole rows that come into a table, with the columns of its layout. */
public sealed interface Addition {
    /** At least one batch on the heap. Each pass may decode the rows again, and a batch is valid only until the next. */
    record Decoded(Iterable<RowBatch> batches) implements Addition {}

    /**
     * The rows of a SELECT that does not read the table itself.
     *
     * @param textFacts those that hold for all its text that the table does not have yet; null if nobody has looked
     */
    record Selected(String select, @Nullable Set<TextFact> textFacts) implements Addition {}
}
