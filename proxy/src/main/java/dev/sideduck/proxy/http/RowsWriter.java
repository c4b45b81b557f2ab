package dev.sideduck.proxy.http;

import java.io.IOException;
import java.io.OutputStream;

/** Writes a whole result in one format. When the query fails, it throws and leaves the output unfinished. */
interface RowsWriter {
    void writeTo(OutputStream out) throws IOException;
}
