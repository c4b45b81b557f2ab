package dev.sideduck.proxy.sql.function;

import org.jspecify.annotations.Nullable;

/** The rows that an aggregate reads: those of a group, or of a window's frame. */
public interface AggregatedRows {
    /** The SQL for the result of a call. */
    String result(AggregateCall call);

    /** A value that sorts as MySQL reads the rows. It is null where they are too many to sort, or in order already. */
    @Nullable
    String position();

    /** Whether they always arrive in the same order. */
    boolean arriveInOrder();
}
