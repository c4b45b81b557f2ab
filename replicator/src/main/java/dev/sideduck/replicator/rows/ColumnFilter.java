package dev.sideduck.replicator.rows;

import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.WireType;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts columns out of a rows event, so that an excluded value never reaches the spool or the change log. */
public final class ColumnFilter {
    private ColumnFilter() {}

    /** Keeps the columns that the copy of a table with this definition has. */
    public static RowsEvent withoutOmitted(
            RowsEvent event, @Nullable TableSchema schema, @Nullable StoredTable stored) {
        if (schema == null || stored == null || !stored.omitsColumns()) {
            return event;
        }
        BitSet kept = new BitSet();
        stored.schema().columns().forEach(column -> kept.set(schema.indexOf(column.name())));
        return keepOnly(event, kept);
    }

    private static RowsEvent keepOnly(RowsEvent event, BitSet columns) {
        BitSet before = (BitSet) event.before().clone();
        BitSet after = (BitSet) event.after().clone();
        before.and(columns);
        after.and(columns);
        if (before.equals(event.before()) && after.equals(event.after())) {
            return event;
        }
        CellFormat[] formats = event.table().formats();
        int[] json = IntStream.range(0, formats.length)
                .filter(i -> formats[i].type() == WireType.JSON)
                .toArray();
        ByteSink out = new ByteSink();
        RowPairs rows = new RowPairs(formats).open(event);
        while (rows.next()) {
            if (rows.hasBefore()) {
                write(rows.before(), before.stream().toArray(), out);
            }
            if (event.kind() == RowsEvent.Kind.PARTIAL_UPDATE) {
                out.put(1);
                writeBits(json, rows.after()::isDifference, out);
            }
            if (rows.hasAfter()) {
                write(rows.after(), after.stream().toArray(), out);
            }
        }
        return new RowsEvent(event.table(), event.kind(), event.flags(), before, after, out.array(), 0, out.size());
    }

    private static void write(RowImage image, int[] columns, ByteSink out) {
        writeBits(columns, image::isNull, out);
        for (int column : columns) {
            if (!image.isNull(column)) {
                ByteReader cell = image.cell(column);
                out.put(cell, cell.remaining());
            }
        }
    }

    private static void writeBits(int[] columns, IntPredicate isSet, ByteSink out) {
        int start = out.size();
        out.putZeros((columns.length + 7) / 8);
        for (int i = 0; i < columns.length; i++) {
            if (isSet.test(columns[i])) {
                out.array()[start + i / 8] |= (byte) (1 << i % 8);
            }
        }
    }
}
