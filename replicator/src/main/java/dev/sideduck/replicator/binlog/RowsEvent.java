package dev.sideduck.replicator.binlog;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.types.MariaDbZlib;
import java.util.BitSet;

/**
 * Row images of one table, still in the binlog's encoding.
 *
 * @param before the columns in each image of an old row
 * @param after the columns in each image of a new row
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/classmysql_1_1binlog_1_1event_1_1Rows__event.html">Rows_event</a>
 */
public record RowsEvent(
        TableMap table, Kind kind, int flags, BitSet before, BitSet after, byte[] bytes, int start, int end)
        implements Change {
    private static final int NO_FOREIGN_KEY_CHECKS = 0x02;
    private static final int CASCADES_LOGGED = 0x10;

    /** What the rows underwent.  */
    public enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        /** An update whose new JSON values may be differences. */
        PARTIAL_UPDATE
    }

    /** Reads the body after the table id. Rows that take more than {@code maxBytes} are left unread. */
    static Change read(Event event, TableMap table, ByteReader in, long maxBytes) {
        if (!event.isWhole()) {
            return new Change.TooLarge(table.name(), event.length());
        }
        int type = event.type();
        int flags = in.u16();
        if (type >= EventType.WRITE_ROWS && type <= EventType.PARTIAL_UPDATE_ROWS) {
            in.skip(in.u16() - 2);
        }
        Kind kind = switch (type) {
            case EventType.WRITE_ROWS, EventType.WRITE_ROWS_V1, EventType.MARIADB_COMPRESSED_WRITE_ROWS -> Kind.INSERT;
            case EventType.DELETE_ROWS, EventType.DELETE_ROWS_V1, EventType.MARIADB_COMPRESSED_DELETE_ROWS ->
                Kind.DELETE;
            case EventType.PARTIAL_UPDATE_ROWS -> Kind.PARTIAL_UPDATE;
            default -> Kind.UPDATE;
        };
        int columns = in.packedLength();
        BitSet before = table.share(readColumns(in, columns));
        BitSet after = kind == Kind.INSERT || kind == Kind.DELETE ? before : table.share(readColumns(in, columns));
        boolean compressed = type >= EventType.MARIADB_COMPRESSED_WRITE_ROWS;
        if (compressed && inflatedLength(in) > maxBytes * EventType.imagesPerRow(type)) {
            return new Change.TooLarge(table.name(), inflatedLength(in));
        }
        ByteReader rows = compressed ? new ByteReader(MariaDbZlib.inflate(in)) : in;
        // MariaDB gives the cascade bit another meaning.
        int known = type >= EventType.WRITE_ROWS && type <= EventType.PARTIAL_UPDATE_ROWS
                ? flags
                : flags & ~CASCADES_LOGGED;
        return new RowsEvent(table, kind, known, before, after, rows.array(), rows.position(), rows.limit());
    }

    /** The length that opens MariaDB's compressed data, whose own size is in the low bits of the first byte. */
    static long inflatedLength(ByteReader in) {
        return new ByteReader(in.array(), in.position() + 1, in.limit()).bigEndian(in.peek() & 0x07);
    }

    private static BitSet readColumns(ByteReader in, int columns) {
        BitSet present = BitSet.valueOf(in.bytes((columns + 7) / 8));
        present.clear(columns, columns + Byte.SIZE);
        return present;
    }

    public ByteReader rows() {
        return new ByteReader(bytes, start, end);
    }

    public boolean checksForeignKeys() {
        return (flags & NO_FOREIGN_KEY_CHECKS) == 0;
    }

    /** Whether the source ran foreign-key actions for these rows without logging the children's changes. */
    public boolean hidesCascades() {
        return kind != Kind.INSERT && checksForeignKeys() && (flags & CASCADES_LOGGED) == 0;
    }

    /** The form in which the event waits in the spool. */
    public byte[] serialize() {
        ByteSink out = new ByteSink();
        out.put(kind.name().length());
        out.put(kind.name());
        out.putInteger(flags, 2);
        for (byte[] part : new byte[][] {table.layout(), before.toByteArray(), after.toByteArray()}) {
            out.putInteger(part.length, 4);
            out.put(part);
        }
        out.put(bytes, start, end - start);
        return out.toArray();
    }

    public static RowsEvent deserialize(TableName name, byte[] serialized) {
        ByteReader in = new ByteReader(serialized);
        Kind kind = Kind.valueOf(in.utf8(in.u8()));
        int flags = in.u16();
        TableMap table = new TableMap(name, in.bytes(in.i32()));
        BitSet before = BitSet.valueOf(in.bytes(in.i32()));
        BitSet after = BitSet.valueOf(in.bytes(in.i32()));
        return new RowsEvent(table, kind, flags, before, after, serialized, in.position(), serialized.length);
    }
}
