package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.rows.RowImage;
import dev.sideduck.replicator.rows.RowPairs;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.Codec;
import dev.sideduck.replicator.types.Codecs;
import dev.sideduck.replicator.types.UndecodableException;
import dev.sideduck.replicator.types.WireType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Reads the rows of a parent whose definition the source does not show. A referenced column has the type of the one
 * that refers to it, which gives its place away if the table map has only one of that type.
 */
record UninspectedParent(RowsEvent event, CellFormat[] formats, Charsets charsets, boolean mariaDb) {
    private static final int MICROSECOND_DIGITS = 6;
    private static final long LAST_MICROSECOND = 999_999;

    /**
     * The referenced columns; none if the event cannot have fired the key.
     *
     * @throws UndecodableException if it may have, and the columns cannot be told
     */
    List<LayoutColumn> keyColumns(TableSchema child, ForeignKey key) {
        boolean deletes = event.kind() == RowsEvent.Kind.DELETE;
        List<LayoutColumn> columns = new ArrayList<>();
        boolean certain = true;
        boolean mayFire = deletes;
        for (String name : key.columns()) {
            Column column = child.column(name).orElseThrow();
            Codec codec = Codecs.of(column, false, charsets);
            List<Integer> places = places(codec::accepts);
            certain &= places.size() == 1;
            mayFire |= key.onUpdate().changesChild()
                    && (places.isEmpty() || anyRow(rows -> places.stream().anyMatch(place -> changes(rows, place))));
            places.forEach(place -> columns.add(new LayoutColumn(column, place, codec)));
        }
        if ((mayFire && !certain) || (key.onDelete().changesChild() && mayBeVersionedDelete())) {
            throw new UndecodableException("its definition was not known");
        }
        return mayFire ? columns : List.of();
    }

    /**
     * MariaDB logs a delete from a system-versioned table as an update that ends the row's period, and a purge of
     * history, which fires no key, as a delete.
     */
    private boolean mayBeVersionedDelete() {
        List<Integer> times =
                places(format -> format.type() == WireType.TIMESTAMP2 && format.detail() == MICROSECOND_DIGITS);
        return mariaDb
                && times.size() >= 2
                && anyRow(rows -> !rows.hasAfter()
                        || times.stream()
                                .anyMatch(place -> changes(rows, place) && mayBeEndOfTime(rows.before(), place)));
    }

    private static boolean mayBeEndOfTime(RowImage row, int place) {
        if (!row.has(place) || row.isNull(place)) {
            return !row.has(place);
        }
        // Where timestamps are signed, time ends in 2038.
        ByteReader cell = row.cell(place);
        return (cell.bigEndian(4) & Integer.MAX_VALUE) == Integer.MAX_VALUE && cell.bigEndian(3) == LAST_MICROSECOND;
    }

    private static boolean changes(RowPairs rows, int place) {
        return rows.after().has(place) && !rows.after().sameCell(rows.before(), place);
    }

    private List<Integer> places(Predicate<CellFormat> fits) {
        return IntStream.range(0, formats.length)
                .filter(place -> fits.test(formats[place]))
                .boxed()
                .toList();
    }

    private boolean anyRow(Predicate<RowPairs> test) {
        RowPairs rows = new RowPairs(formats).open(event);
        while (rows.next()) {
            if (test.test(rows)) {
                return true;
            }
        }
        return false;
    }
}
