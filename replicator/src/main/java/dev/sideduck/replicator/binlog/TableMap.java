package dev.sideduck.replicator.binlog;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.types.CellFormat;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.UnaryOperator;

/**
 * The table that the rows events after it change, and the layout of their cells.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/classmysql_1_1binlog_1_1event_1_1Table__map__event.html">Table_map_event</a>
 */
public final class TableMap {
    private final TableName name;
    private final byte[] layout;
    private BitSet lastColumns = new BitSet();

    TableMap(TableName name, byte[] layout) {
        this.name = name;
        this.layout = layout;
    }

    /** Reads the body after the table id. */
    static TableMap read(ByteReader in, UnaryOperator<String> trackedName) {
        in.skip(2);
        String database = trackedName.apply(in.utf8(in.u8()));
        in.skip(1);
        String table = trackedName.apply(in.utf8(in.u8()));
        in.skip(1);
        int start = in.position();
        in.skip(in.packedLength());
        in.skip(in.packedLength());
        return new TableMap(new TableName(database, table), Arrays.copyOfRange(in.array(), start, in.position()));
    }

    /** The same set, as the object that earlier events have if it is equal to theirs. For the reading thread. */
    BitSet share(BitSet columns) {
        if (!columns.equals(lastColumns)) {
            lastColumns = columns;
        }
        return lastColumns;
    }

    public TableName name() {
        return name;
    }

    /** Parsed on demand, so that an unknown type matters only in a table that is replicated. */
    public CellFormat[] formats() {
        ByteReader in = new ByteReader(layout);
        byte[] types = in.bytes(in.packedLength());
        in.packedLength();
        CellFormat[] formats = new CellFormat[types.length];
        for (int i = 0; i < types.length; i++) {
            formats[i] = CellFormat.read(types[i] & 0xff, in);
        }
        return formats;
    }

    public boolean sameLayout(TableMap other) {
        return this == other || Arrays.equals(layout, other.layout);
    }

    byte[] layout() {
        return layout;
    }
}
