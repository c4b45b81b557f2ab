package dev.sideduck.proxy.query.planning;

import dev.sideduck.mysql.schema.ColumnType;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DuckDB sizes Arrow batches by rows alone, so results that may have large values get fewer rows in each. */
final class BatchSize {
    private static final int USUAL_ROWS = 2048;
    private static final int FEW_ROWS = 128;
    private static final int LARGE_VALUE = 16 << 10;

    private BatchSize() {}

    static int rows(Stream<@Nullable ColumnType> types) {
        return types.anyMatch(BatchSize::mayBeLarge) ? FEW_ROWS : USUAL_ROWS;
    }

    private static boolean mayBeLarge(@Nullable ColumnType type) {
        return (type instanceof ColumnType.Text text && text.length() > LARGE_VALUE)
                || (type instanceof ColumnType.Binary binary && binary.length() > LARGE_VALUE)
                || type instanceof ColumnType.Json
                || type instanceof ColumnType.Geometry;
    }
}
