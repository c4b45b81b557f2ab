package dev.sideduck.replicator.rows;

import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.Codec;
import dev.sideduck.replicator.types.Codecs;
import dev.sideduck.replicator.types.ColumnBuffer;
import dev.sideduck.replicator.types.PartialJson;
import dev.sideduck.replicator.types.UndecodableException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Completes merged rows from the stored rows and the columns' defaults, all in one join. */
final class MergedRows {
    static final String COMPLETED = "completed_rows";

    private final TableLayout layout;
    private final CellFormat[] formats;
    private final KeyIndex keys;
    private final List<MergedRow> rows = new ArrayList<>();

    MergedRows(TableLayout layout, CellFormat[] formats, KeyIndex keys) {
        this.layout = layout;
        this.formats = formats;
        this.keys = keys;
    }

    void add(MergedRow row) {
        rows.add(row);
    }

    int size() {
        return rows.size();
    }

    boolean editStoredJson() {
        return rows.stream()
                .anyMatch(row -> IntStream.range(0, layout.columns().size()).anyMatch(row::editsStored));
    }

    /** Leaves out the rows whose base is not stored. */
    Addition complete(StoreConnection store, Set<TextFact> factsBefore) {
        Set<TextFact> textFacts = new HashSet<>(factsBefore);
        List<LayoutColumn> columns = layout.columns();
        List<LayoutColumn> withKey = new ArrayList<>(columns);
        withKey.addAll(layout.key());
        int isNew = withKey.size();
        // Column by column: the values, the base's key, whether there is no base, and whether each value is given.
        List<Codec> flags = Collections.nCopies(1 + columns.size(), Codecs.counter());
        RowBatch batch = new RowBatch(withKey, flags);
        BitSet defaulted = new BitSet();
        for (int i = 0; i < columns.size(); i++) {
            Map<Integer, byte[]> storedJson = storedJson(store, i);
            for (MergedRow row : rows) {
                MergedRow.Cell cell = row.cell(i);
                write(cell, columns.get(i), formats, storedJson.get(row.baseKey()), batch.column(i));
                count(cell == null ? 0 : 1, batch.column(isNew + 1 + i));
                defaulted.set(i, defaulted.get(i) || (cell == null && row.baseKey() == MergedRow.NO_BASE));
            }
        }
        for (MergedRow row : rows) {
            writeBase(row, batch, columns.size());
            count(row.baseKey() == MergedRow.NO_BASE ? 1 : 0, batch.column(isNew));
            batch.endRow();
        }
        batch.checkText(textFacts);

        StringJoiner values = new StringJoiner(", ");
        boolean keyed = !layout.key().isEmpty();
        for (int i = 0; i < columns.size(); i++) {
            LayoutColumn column = columns.get(i);
            values.add("CASE WHEN b.c" + (isNew + 1 + i) + " = 1 THEN " + batch.stored(i)
                    + (defaulted.get(i) ? " WHEN b.c" + isNew + " = 1 THEN " + defaultValue(column, textFacts) : "")
                    + (keyed ? " ELSE t." + column.sqlName() : "") + " END");
        }
        String from = keyed
                ? " FROM b LEFT JOIN " + layout.sqlName() + " t ON "
                        + layout.sameKey(part -> batch.stored(columns.size() + part)) + " WHERE b.c"
                        + isNew + " = 1 OR t."
                        + layout.key().get(0).sqlName() + " IS NOT NULL"
                : " FROM b";
        return new Addition.Selected(
                new TableRows(store, layout)
                        .stash(COMPLETED, "SELECT " + values + from, batch)
                        .select(),
                textFacts);
    }

    private void writeBase(MergedRow row, RowBatch batch, int firstColumn) {
        if (row.baseKey() != MergedRow.NO_BASE) {
            keys.decode(row.baseKey(), batch, firstColumn);
            return;
        }
        for (int i = 0; i < layout.key().size(); i++) {
            batch.column(firstColumn + i).addNull();
        }
    }

    private static void count(int value, ColumnBuffer out) {
        out.putInteger(value, out.width());
        out.endValue();
    }

    static void write(
            MergedRow.@Nullable Cell cell,
            LayoutColumn column,
            CellFormat[] formats,
            byte @Nullable [] storedJson,
            ColumnBuffer out) {
        CellFormat format = formats[column.sourceIndex()];
        if (cell instanceof MergedRow.Logged logged) {
            column.codec().readBinlog(logged.reader(), format, out);
        } else if (cell instanceof MergedRow.Edited edited) {
            byte[] document = storedJson;
            if (edited.original() != null) {
                ByteSink text = new ByteSink();
                column.codec().readBinlog(edited.original().reader(), format, text);
                document = text.toArray();
            }
            if (document == null) {
                throw new UndecodableException("a partial JSON update has no stored document to change");
            }
            for (MergedRow.Logged difference : edited.differences()) {
                ByteReader in = difference.reader();
                in.skip(format.lengthBytes());
                document = PartialJson.apply(document, in);
            }
            out.put(document);
        } else {
            out.addNull();
            return;
        }
        out.endValue();
    }

    /** The stored documents that this column's differences change, by the number of their key. */
    private Map<Integer, byte[]> storedJson(StoreConnection store, int column) {
        List<MergedRow> editing = rows.stream()
                .filter(row -> row.editsStored(column) && row.baseKey() != MergedRow.NO_BASE)
                .toList();
        Map<Integer, byte[]> documents = new HashMap<>();
        if (editing.isEmpty()) {
            return documents;
        }
        int number = layout.key().size();
        RowBatch wanted = new RowBatch(layout.key(), List.of(Codecs.counter()));
        for (MergedRow row : editing) {
            keys.decode(row.baseKey(), wanted, 0);
            count(row.baseKey(), wanted.column(number));
            wanted.endRow();
        }
        store.stash(
                COMPLETED,
                "SELECT b.c" + number + ", t." + layout.columns().get(column).sqlName()
                        + "::VARCHAR AS document FROM b JOIN " + layout.sqlName() + " t ON "
                        + layout.sameKey(wanted::stored),
                wanted);
        store.query(
                        "FROM " + COMPLETED + " WHERE document IS NOT NULL",
                        row -> Map.entry(row.getInt(1), row.getString(2)))
                .forEach(entry -> documents.put(entry.getKey(), entry.getValue().getBytes(StandardCharsets.UTF_8)));
        return documents;
    }

    static String defaultValue(LayoutColumn column, Set<TextFact> textFacts) {
        if (!(column.definition().defaultValue() instanceof ColumnDefault.Constant constant)) {
            throw new UndecodableException(
                    "an insert left out column " + column.name() + ", whose default is not a constant");
        }
        return column.constant(constant.text(), textFacts);
    }
}
