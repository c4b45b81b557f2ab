package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;

/**
 * How one column's cells are laid out in rows events, as a table map says.
 *
 * @param type a {@link WireType}
 * @param detail fraction digits of a temporal type, bits of a BIT, or a DECIMAL's precision times 256 plus its scale
 * @param lengthBytes size of the length that starts each cell; 0 if all cells have the fixed length
 */
public record CellFormat(int type, int detail, int fixedLength, int lengthBytes) {
    /** Reads the metadata of a column of this type. */
    public static CellFormat read(int type, ByteReader metadata) {
        return switch (type) {
            case WireType.TINY, WireType.YEAR -> fixed(type, 0, 1);
            case WireType.SHORT -> fixed(type, 0, 2);
            case WireType.INT24, WireType.DATE, WireType.TIME -> fixed(type, 0, 3);
            case WireType.LONG, WireType.TIMESTAMP -> fixed(type, 0, 4);
            case WireType.LONGLONG, WireType.DATETIME -> fixed(type, 0, 8);
            case WireType.FLOAT, WireType.DOUBLE -> fixed(type, 0, metadata.u8());
            case WireType.TIME2 -> temporal(type, 3, metadata.u8());
            case WireType.TIMESTAMP2 -> temporal(type, 4, metadata.u8());
            case WireType.DATETIME2 -> temporal(type, 5, metadata.u8());
            case WireType.BIT -> {
                int bits = metadata.u8() + Byte.SIZE * metadata.u8();
                yield fixed(type, bits, (bits + 7) / 8);
            }
            case WireType.DECIMAL -> {
                int precision = metadata.u8();
                int scale = metadata.u8();
                yield fixed(type, precision << 8 | scale, PackedDecimal.length(precision, scale));
            }
            case WireType.VARCHAR, WireType.MARIADB_COMPRESSED_VARCHAR -> string(type, metadata.u16());
            case WireType.STRING -> fixedString(metadata.u8(), metadata.u8());
            case WireType.BLOB, WireType.MARIADB_COMPRESSED_BLOB, WireType.JSON, WireType.GEOMETRY, WireType.VECTOR ->
                new CellFormat(type, 0, 0, metadata.u8());
            case WireType.TYPED_ARRAY -> typedArray(metadata);
            default -> throw new UndecodableException("the binlog has a column of unknown type " + type);
        };
    }

    /** Moves to the start of a cell's value and returns its length. */
    public int length(ByteReader row) {
        return lengthBytes == 0 ? fixedLength : (int) row.unsigned(lengthBytes);
    }

    public void skip(ByteReader row) {
        row.skip(length(row));
    }

    private static CellFormat fixed(int type, int detail, int length) {
        return new CellFormat(type, detail, length, 0);
    }

    private static CellFormat temporal(int type, int wholeBytes, int digits) {
        return fixed(type, digits, wholeBytes + (digits + 1) / 2);
    }

    private static CellFormat string(int type, int maxBytes) {
        return new CellFormat(type, 0, 0, maxBytes > 255 ? 2 : 1);
    }

    // CHAR, ENUM and SET share a type code. The first byte holds the real one, with two bits of the length inverted
    // into it.
    private static CellFormat fixedString(int first, int second) {
        int realType = first | 0x30;
        return realType == WireType.STRING
                ? string(realType, (~first & 0x30) << 4 | second)
                : fixed(realType, 0, second);
    }

    // The hidden column of a multi-valued index: its element type's metadata, and cells like JSON's.
    private static CellFormat typedArray(ByteReader metadata) {
        metadata.skip(
                switch (metadata.u8()) {
                    case WireType.VARCHAR -> 3;
                    case WireType.DECIMAL -> 2;
                    case WireType.TIME2, WireType.DATETIME2, WireType.TIMESTAMP2 -> 1;
                    default -> 0;
                });
        return new CellFormat(WireType.TYPED_ARRAY, 0, 0, 4);
    }
}
