package dev.sideduck.proxy.http;

import java.io.IOException;
import java.io.OutputStream;

/** Writes a whole result in one format. When the query fails, it throws and leaves the output unfinished. */
interface RowsWriter {
    void writeTo(OutputStream out) throws IOException;

    /** Whether {@link #writeTo} gives the same bytes whenever the rows are the same. */
    default boolean repeats() {
        return true;
    }

    /** Writes the rest, which differs from one answer to the next. */
    default void finish(OutputStream out) throws IOException {}
}
