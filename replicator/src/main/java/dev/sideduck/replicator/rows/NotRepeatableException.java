package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.types.UndecodableException;

/** A change that would do harm if the copy already held it, so that the table needs a copy at an exact position. */
public final class NotRepeatableException extends UndecodableException {
    private static final long serialVersionUID = 1;

    public NotRepeatableException(String change) {
        super(change + " while the table was being copied");
    }
}
