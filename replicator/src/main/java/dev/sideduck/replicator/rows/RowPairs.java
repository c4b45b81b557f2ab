package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.types.CellFormat;
import java.util.List;

/** Steps through the rows of events, each as its old image, its new image, or both. */
public final class RowPairs {
    private final RowImage before;
    private final RowImage after;
    private RowsEvent.Kind kind = RowsEvent.Kind.INSERT;
    private ByteReader in = new ByteReader(new byte[0]);
    private int afterStart;

    public RowPairs(CellFormat[] formats) {
        before = new RowImage(formats);
        after = new RowImage(formats);
    }

    public RowPairs open(RowsEvent event) {
        kind = event.kind();
        in = event.rows();
        before.expect(event.before());
        after.expect(event.after()).clearDifferenceFlags();
        return this;
    }

    public boolean next() {
        int start = in.position();
        if (in.remaining() == 0) {
            return false;
        }
        if (hasBefore()) {
            before.read(in);
        }
        if (kind == RowsEvent.Kind.PARTIAL_UPDATE) {
            after.readDifferenceFlags(in);
        }
        afterStart = in.position();
        if (hasAfter()) {
            after.read(in);
        }
        if (in.position() == start) {
            throw new IndexOutOfBoundsException("a row without columns");
        }
        return true;
    }

    public boolean hasBefore() {
        return kind != RowsEvent.Kind.INSERT;
    }

    public boolean hasAfter() {
        return kind != RowsEvent.Kind.DELETE;
    }

    /** Whether an update leaves these columns as they were. */
    public boolean keepsValues(List<LayoutColumn> columns) {
        for (int i = 0; i < columns.size(); i++) {
            int index = columns.get(i).sourceIndex();
            if (after.has(index) && !after.sameCell(before, index)) {
                return false;
            }
        }
        return true;
    }

    public RowImage before() {
        return before;
    }

    public RowImage after() {
        return after;
    }

    /** Where the new image starts in the event's bytes. */
    int afterStart() {
        return afterStart;
    }
}
