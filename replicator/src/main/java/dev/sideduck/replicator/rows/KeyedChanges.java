package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.ColumnBuffer;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the last change to each key. */
final class KeyedChanges implements NetChanges {
    private static final long SMALLEST_PIECE = 4L << 20;
    private static final long LARGEST_PIECE = 16L << 20;
    // More keys touch most row groups anyway.
    private static final int MOST_PLACES = 1000;

    private final TableLayout layout;
    private final CellFormat[] formats;
    private final boolean overlapsCopy;
    private final RowPairs pairs;
    private final RowImage latest;
    private final ByteReader reader = new ByteReader(new byte[0]);
    private final KeyIndex keys;

    // By key number: whether the table has a row for it, and the row that it has now, as a RowsEvent and an offset
    // into it, as a MergedRow, or none.
    private final BitSet stored = new BitSet();
    private @Nullable Object[] rows = new Object[16];
    private int[] offsets = new int[16];
    private long loggedBytes;
    // For each stored key, the old value of the column by which the table is sorted; null if one is not known.
    private @Nullable ColumnBuffer places;

    /** With {@code overlapsCopy} the table may already hold any of the changes, so nothing is assumed about it. */
    KeyedChanges(TableLayout layout, CellFormat[] formats, boolean overlapsCopy) {
        this.layout = layout;
        this.formats = formats;
        this.overlapsCopy = overlapsCopy;
        this.pairs = new RowPairs(formats);
        this.latest = new RowImage(formats);
        this.keys = new KeyIndex(layout.key(), formats);
        LayoutColumn sorted = layout.sortedBy();
        this.places = sorted == null || overlapsCopy
                ? null
                : new ColumnBuffer(sorted.codec().width());
    }

    @Override
    public int add(RowsEvent event) {
        pairs.open(event);
        loggedBytes += event.end() - event.start();
        RowImage before = pairs.before();
        RowImage after = pairs.after();
        NetChanges.checkIdentified(layout, pairs);
        boolean complete = after.hasAll(layout.columns());
        int count = 0;
        for (; pairs.next(); count++) {
            int known = keys.size();
            int oldKey = pairs.hasBefore() ? number(before, true) : MergedRow.NO_BASE;
            if (!pairs.hasAfter()) {
                rows[oldKey] = null;
                continue;
            }
            Object row = complete && !after.hasDifferences() ? event : merge(oldKey, oldKey >= known);
            int newKey = pairs.hasBefore() && pairs.keepsValues(layout.key()) ? oldKey : number(after, false);
            if (oldKey != MergedRow.NO_BASE && oldKey != newKey) {
                rows[oldKey] = null;
                if (overlapsCopy && !complete && !before.hasAll(layout.columns())) {
                    throw new NotRepeatableException("a key changed in a row that was logged in part");
                }
            }
            rows[newKey] = row;
            offsets[newKey] = pairs.afterStart();
        }
        return count;
    }

    private int number(RowImage image, boolean existed) {
        int known = keys.size();
        int number = keys.numberOf(image, pairs.before());
        if (number == known) {
            stored.set(number, existed || overlapsCopy);
            if (existed && places != null) {
                notePlace(image, places);
            }
            if (number == rows.length) {
                rows = Arrays.copyOf(rows, 2 * number);
                offsets = Arrays.copyOf(offsets, 2 * number);
            }
        }
        return number;
    }

    private void notePlace(RowImage before, ColumnBuffer known) {
        LayoutColumn sorted = Objects.requireNonNull(layout.sortedBy());
        if (before.has(sorted.sourceIndex()) && keys.size() <= MOST_PLACES) {
            before.decode(sorted, known);
        } else {
            places = null;
        }
    }

    private MergedRow merge(int oldKey, boolean firstSeen) {
        List<LayoutColumn> columns = layout.columns();
        if (oldKey == MergedRow.NO_BASE) {
            return new MergedRow(columns.size(), MergedRow.NO_BASE).overlay(columns, pairs.after());
        }
        MergedRow row = rows[oldKey] instanceof MergedRow earlier ? earlier : new MergedRow(columns.size(), oldKey);
        if (rows[oldKey] instanceof RowsEvent event) {
            row = new MergedRow(columns.size(), MergedRow.NO_BASE).overlay(columns, read(event, oldKey));
        } else if (rows[oldKey] == null && !firstSeen) {
            throw new UndecodableException("the source changed a row that it had deleted");
        }
        return row.overlay(columns, pairs.before()).overlay(columns, pairs.after());
    }

    private RowImage read(RowsEvent event, int key) {
        latest.expect(event.after()).read(reader.wrap(event.bytes(), offsets[key], event.end()));
        return latest;
    }

    @Override
    public ChangeSet.Rows resolve(StoreConnection store, Set<TextFact> textFacts) {
        MergedRows merged = new MergedRows(layout, formats, keys);
        for (int key = 0; key < keys.size(); key++) {
            if (rows[key] instanceof MergedRow row) {
                merged.add(row.isComplete() ? row.detached() : row);
            }
        }
        if (overlapsCopy && merged.editStoredJson()) {
            throw new NotRepeatableException("a JSON value was logged as differences alone");
        }
        List<Addition> added = new ArrayList<>();
        if (merged.size() > 0) {
            added.add(merged.complete(store, textFacts));
        }
        if (nextWhole(0) < keys.size()) {
            added.add(new Addition.Decoded(Pieces::new));
        }
        return new ChangeSet.Rows(layout, ChangeSet.Cause.BINLOG, stored.isEmpty() ? null : storedKeys(), added);
    }

    /** The first key from this one on whose row was logged whole. */
    private int nextWhole(int from) {
        int key = from;
        while (key < keys.size() && !(rows[key] instanceof RowsEvent)) {
            key++;
        }
        return key;
    }

    /** Decodes the whole rows a piece at a time, as decoded rows can be many times the size of logged ones. */
    private final class Pieces implements Iterator<RowBatch> {
        private final RowBatch piece = new RowBatch(layout.columns());
        private int key = nextWhole(0);

        @Override
        public boolean hasNext() {
            return key < keys.size();
        }

        @Override
        public RowBatch next() {
            LayoutColumn[] columns = layout.columns().toArray(LayoutColumn[]::new);
            long pieceBytes = Math.max(SMALLEST_PIECE, Math.min(LARGEST_PIECE, loggedBytes / 2));
            piece.clear();
            for (; hasNext() && !piece.isFull(pieceBytes); key = nextWhole(key + 1)) {
                RowImage image = read((RowsEvent) Objects.requireNonNull(rows[key]), key);
                for (int i = 0; i < columns.length; i++) {
                    image.decode(columns[i], piece.column(i));
                }
                piece.endRow();
            }
            return piece;
        }
    }

    private Removal storedKeys() {
        List<LayoutColumn> columns = new ArrayList<>(layout.key());
        if (places != null) {
            columns.add(Objects.requireNonNull(layout.sortedBy()));
        }
        RowBatch gone = new RowBatch(columns);
        for (int key = stored.nextSetBit(0); key >= 0; key = stored.nextSetBit(key + 1)) {
            keys.decode(key, gone, 0);
            if (places != null) {
                gone.column(layout.key().size()).add(places, gone.rows());
            }
            gone.endRow();
        }
        return new Removal.Keys(gone);
    }
}
