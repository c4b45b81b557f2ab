package dev.sideduck.replicator.types;

/** A date that DuckDB's calendar lacks, so that its column must be stored as text. */
public final class ImpossibleDateException extends UndecodableException {
    private static final long serialVersionUID = 1;

    private final String column;

    ImpossibleDateException(String column) {
        super("column " + column + " holds an impossible date");
        this.column = column;
    }

    public String column() {
        return column;
    }
}
