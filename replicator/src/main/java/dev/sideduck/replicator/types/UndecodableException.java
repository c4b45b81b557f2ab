package dev.sideduck.replicator.types;

import org.jspecify.annotations.Nullable;

/** A value or change cannot be reproduced exactly. The message never holds row data. */
public class UndecodableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UndecodableException(String reason) {
        this(reason, null);
    }

    public UndecodableException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
