package dev.sideduck.proxy.sql.expr;

import java.nio.ByteBuffer;
import org.apache.arrow.memory.util.MemoryUtil;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;

/**
 * Finds the memory of DuckDB's vectors, because the driver's getters take a lock and a native call for each value. Strings
 * have the layout of <a href="https://duckdb.org/docs/stable/clients/c/vector#strings">duckdb_string_t</a>.
 */
final class VectorMemory {
    static final int STRING_SIZE = 16;
    static final int LONGEST_INLINE = 12;

    private static final java.lang.reflect.Field READ_DATA = buffer(DuckDBReadableVector.class, "data");
    private static final java.lang.reflect.Field READ_VALIDITY = buffer(DuckDBReadableVector.class, "validity");
    private static final java.lang.reflect.Field WRITE_DATA = buffer(DuckDBWritableVector.class, "data");
    private static final java.lang.reflect.Field WRITE_VALIDITY = buffer(DuckDBWritableVector.class, "validity");

    private VectorMemory() {}

    static long data(DuckDBReadableVector vector) {
        return address(READ_DATA, vector);
    }

    static long data(DuckDBWritableVector vector) {
        return address(WRITE_DATA, vector);
    }

    /** Where each row has a bit that is clear for NULL; 0 if no row is NULL. */
    static long validity(DuckDBReadableVector vector) {
        return address(READ_VALIDITY, vector);
    }

    static long validity(DuckDBWritableVector vector) {
        return address(WRITE_VALIDITY, vector);
    }

    static int cellSize(DuckDBColumnType type) {
        return type == DuckDBColumnType.VARCHAR ? STRING_SIZE : type == DuckDBColumnType.BOOLEAN ? 1 : Long.BYTES;
    }

    private static java.lang.reflect.Field buffer(Class<?> vector, String name) {
        try {
            java.lang.reflect.Field data = vector.getDeclaredField(name);
            data.setAccessible(true);
            return data;
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException("DuckDB's driver has changed its vectors", e);
        }
    }

    private static long address(java.lang.reflect.Field field, Object vector) {
        try {
            return field.get(vector) instanceof ByteBuffer buffer ? MemoryUtil.getByteBufferAddress(buffer) : 0;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
