package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;

/**
 * Describes one column of a result. Names that do not apply are empty.
 *
 * @param length the most bytes that a value's text can take
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_com_query_response_text_resultset_column_definition.html">Column definition</a>
 */
public record ColumnDefinition(
        String database,
        String tableAlias,
        String table,
        String label,
        String column,
        int collation,
        long length,
        FieldType type,
        int flags,
        int decimals) {
    public static final int NOT_NULL = 1;
    public static final int PRIMARY_KEY = 1 << 1;
    public static final int UNIQUE_KEY = 1 << 2;
    public static final int MULTIPLE_KEY = 1 << 3;
    public static final int BLOB = 1 << 4;
    public static final int UNSIGNED = 1 << 5;
    public static final int ZEROFILL = 1 << 6;
    public static final int BINARY = 1 << 7;
    public static final int ENUM = 1 << 8;
    public static final int AUTO_INCREMENT = 1 << 9;
    public static final int TIMESTAMP = 1 << 10;
    public static final int SET = 1 << 11;
    public static final int NO_DEFAULT_VALUE = 1 << 12;
    public static final int ON_UPDATE_NOW = 1 << 13;
    public static final int PART_KEY = 1 << 14;

    public static final int BINARY_COLLATION = 63;

    /** The {@code decimals} of a value that has no fixed number of them. */
    public static final int ANY_DECIMALS = 31;

    private static final byte[] CATALOG = "def".getBytes(StandardCharsets.US_ASCII);
    private static final int FIXED_FIELDS_BYTES = 12;

    /** Writes the definition, with its names in the client's character set. */
    public void writeTo(ByteBuf out, Function<String, byte[]> encoder) {
        Wire.writeSized(out, CATALOG);
        for (String name : List.of(database, tableAlias, table, label, column)) {
            Wire.writeSized(out, encoder.apply(name));
        }
        out.writeByte(FIXED_FIELDS_BYTES).writeShortLE(collation).writeIntLE((int) length);
        out.writeByte(type.code()).writeShortLE(flags).writeByte(decimals).writeShortLE(0);
    }
}
