package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.rows.RowImage;
import java.util.List;

/** Tells cheaply that a key is none of those seen so far, as a new auto-increment one never is. */
final class KeyRange {
    private final int column;
    private final boolean integer;
    private long low = Long.MAX_VALUE;
    private long high = Long.MIN_VALUE;

    /** It goes by the key's first column. Only integers are sure to differ where their bytes do. */
    KeyRange(List<LayoutColumn> key) {
        column = key.get(0).sourceIndex();
        integer = key.get(0).definition().type() instanceof ColumnType.Int;
    }

    void add(RowImage row) {
        if (integer && !row.isNull(column)) {
            low = Math.min(low, bits(row));
            high = Math.max(high, bits(row));
        }
    }

    boolean mayHold(RowImage row) {
        return !integer || !row.has(column) || (!row.isNull(column) && bits(row) >= low && bits(row) <= high);
    }

    private long bits(RowImage row) {
        ByteReader cell = row.cell(column);
        return cell.unsigned(cell.remaining());
    }
}
