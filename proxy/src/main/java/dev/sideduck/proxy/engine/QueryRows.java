package dev.sideduck.proxy.engine;

import dev.sideduck.proxy.query.QueryResult;
import dev.sideduck.proxy.result.DisplaySettings;
import dev.sideduck.proxy.result.RowPayloads;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.sql.OutputColumn;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An answer from DuckDB, and the time zone that its query ran in. */
public record QueryRows(QueryResult result, ZoneId zone) implements Rows {
    @Override
    public List<OutputColumn> columns() {
        return result.columns();
    }

    @Override
    public @Nullable RowPayloads next(DisplaySettings format) {
        return result.next()
                ? RowPayloads.of(result.columns(), result.batch(), new DisplaySettings(zone, format.charset()))
                : null;
    }

    @Override
    public @Nullable List<byte[]> rendered(Object style, Supplier<List<byte[]>> render) {
        return result.rendered(style, render);
    }

    @Override
    public void keepAlive() {
        result.keepAlive();
    }

    @Override
    public void close() {
        result.close();
    }
}
