package dev.sideduck.proxy.result;

import dev.sideduck.proxy.sql.OutputColumn;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A result on its way to a client. It must be closed. */
public interface Rows extends AutoCloseable {
    List<OutputColumn> columns();

    /** The next rows, valid until the next call; null at the end. May block. */
    @Nullable
    RowPayloads next(DisplaySettings format);

    /** As {@link dev.sideduck.proxy.query.QueryResult#rendered}. */
    default @Nullable List<byte[]> rendered(Object style, Supplier<List<byte[]>> render) {
        return null;
    }

    /** Says that the client is still reading. */
    default void keepAlive() {}

    @Override
    default void close() {}
}
