package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import java.util.HexFormat;

/** What the text and binary codecs share. */
final class StringDecoding {
    private StringDecoding() {}

    static boolean accepts(CellFormat format) {
        return switch (format.type()) {
            case WireType.VARCHAR, WireType.STRING, WireType.BLOB -> true;
            default -> isCompressed(format);
        };
    }

    static boolean isCompressed(CellFormat format) {
        return format.type() == WireType.MARIADB_COMPRESSED_BLOB
                || format.type() == WireType.MARIADB_COMPRESSED_VARCHAR;
    }

    /** The value of a cell in one of MariaDB's COMPRESSED columns. A first byte of 0 marks one that was left as it is. */
    static ByteReader decompress(ByteReader in, CellFormat format) {
        ByteReader cell = new ByteReader(in.bytes(format.length(in)));
        if (cell.remaining() == 0) {
            return cell;
        }
        return cell.peek() == 0 ? cell.seek(1) : new ByteReader(MariaDbZlib.inflate(cell));
    }

    static String hexLiteral(ByteReader resultCell) {
        return "X'" + HexFormat.of().formatHex(resultCell.bytes(resultCell.packedLength())) + "'";
    }
}
