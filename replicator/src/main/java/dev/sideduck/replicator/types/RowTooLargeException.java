package dev.sideduck.replicator.types;

/** A row that the memory budget has no room for. A new copy fails alike until the row or the settings change. */
public final class RowTooLargeException extends UndecodableException {
    private static final long serialVersionUID = 1;

    public RowTooLargeException(long limitBytes) {
        super("it has a row of over " + (limitBytes >> 10) + " KiB, the most that the memory budget allows;"
                + " raise memory, list the long column under exclude_columns, or shorten the row");
    }
}
