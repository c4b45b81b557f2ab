package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.bytes.ByteReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A new row put together from images that leave columns out, or that give JSON as differences. */
final class MergedRow {
    /** The base of a row that was inserted, whose missing columns take their defaults. */
    static final int NO_BASE = -1;

    /** What is known of one column. */
    sealed interface Cell {}

    /** NULL. */
    record Null() implements Cell {}

    /** A value as it was logged. */
    record Logged(byte[] bytes, int start, int end) implements Cell {
        ByteReader reader() {
            return new ByteReader(bytes, start, end);
        }
    }

    /** Differences to a JSON value; with no {@code original}, to the stored one. */
    record Edited(@Nullable Logged original, List<Logged> differences) implements Cell {}

    private final @Nullable Cell[] cells;
    private final int baseKey;

    /** Starts a row whose missing columns are those of the stored row with the key of this number. */
    MergedRow(int columns, int baseKey) {
        this.cells = new Cell[columns];
        this.baseKey = baseKey;
    }

    MergedRow overlay(List<LayoutColumn> columns, RowImage image) {
        for (int i = 0; i < cells.length; i++) {
            int index = columns.get(i).sourceIndex();
            if (image.isNull(index)) {
                cells[i] = new Null();
            } else if (image.has(index)) {
                ByteReader cell = image.cell(index);
                Logged logged = new Logged(cell.array(), cell.position(), cell.limit());
                cells[i] = image.isDifference(index) ? edit(cells[i], logged) : logged;
            }
        }
        return this;
    }

    private static Edited edit(@Nullable Cell old, Logged difference) {
        Edited edited = old instanceof Edited earlier
                ? earlier
                : new Edited(old instanceof Logged value ? value : null, new ArrayList<>());
        edited.differences().add(difference);
        return edited;
    }

    @Nullable
    Cell cell(int column) {
        return cells[column];
    }

    int baseKey() {
        return baseKey;
    }

    boolean isComplete() {
        return IntStream.range(0, cells.length).noneMatch(column -> cells[column] == null || editsStored(column));
    }

    /** The same cells without a base, for a row that needs none. */
    MergedRow detached() {
        MergedRow row = new MergedRow(cells.length, NO_BASE);
        System.arraycopy(cells, 0, row.cells, 0, cells.length);
        return row;
    }

    boolean editsStored(int column) {
        return cells[column] instanceof Edited edited && edited.original() == null;
    }
}
