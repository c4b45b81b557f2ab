package dev.sideduck.replicator;

import org.jspecify.annotations.Nullable;

/** Something that the user must put right. The message gives the cause and the remedy, and needs no stack trace. */
public final class SetupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SetupException(String message) {
        this(message, null);
    }

    public SetupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
