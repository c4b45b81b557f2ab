package dev.sideduck.replicator.pipeline;

/** The source does not continue the history that the copy holds. */
public final class WrongSourceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    WrongSourceException(String message) {
        super(message);
    }
}
