package dev.sideduck.replicator.ddl;

/** A statement's effect on a table cannot be repeated on the copy. The message holds names, but never values. */
final class NotInPlaceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;

    NotInPlaceException(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    static NotInPlaceException unknownSyntax() {
        return new NotInPlaceException("a statement on it uses syntax that Sideduck does not follow");
    }

    /** Any other failure means that the statement was not understood, and its message may quote values. */
    static String reasonOf(RuntimeException failure) {
        return (failure instanceof NotInPlaceException known ? known : unknownSyntax()).reason;
    }
}
