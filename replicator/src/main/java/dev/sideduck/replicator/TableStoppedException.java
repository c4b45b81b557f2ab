package dev.sideduck.replicator;

import java.util.concurrent.TimeoutException;

/** A fresh read of a stopped table, for which waiting is of no use. The message gives the cause and the remedy. */
public final class TableStoppedException extends TimeoutException {
    private static final long serialVersionUID = 1;

    public TableStoppedException(String message) {
        super(message);
    }
}
