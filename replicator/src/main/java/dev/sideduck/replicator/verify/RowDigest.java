package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The DuckDB SQL that hashes and identifies a row {@code t}. Rows of the source are decoded to their stored types
 * first, so the same expressions serve both sides. A row's identity is its key or, without one, its hash; relations of
 * identities name their columns k0, k1 and so on.
 */
record RowDigest(TableLayout layout) {
    private static final int LONG_DECIMAL_DIGITS = 18;

    boolean isKeyed() {
        return !layout.key().isEmpty();
    }

    /** The columns from which a row's identity follows. */
    List<LayoutColumn> identifying() {
        return isKeyed() ? layout.key() : layout.columns();
    }

    // The outer hash mixes in the last column, which the inner one only XORs.
    String hash() {
        return layout.columns().stream().map(RowDigest::hashed).collect(Collectors.joining(", ", "hash(hash(", "))"));
    }

    // DuckDB's hash merges 0 with -0, and XORs the parts of 128-bit numbers and of intervals, so -1 collides with 0.
    private static String hashed(LayoutColumn column) {
        String value = "t." + column.sqlName();
        ColumnType type = column.definition().type();
        if (type instanceof ColumnType.Floating) {
            return value + ", signbit(" + value + ")";
        } else if (type instanceof ColumnType.Time) {
            return "epoch_us(" + value + ")";
        } else if (type instanceof ColumnType.Geometry) {
            return "ST_AsWKB(%1$s.shape), %1$s.srid, %1$s IS NULL".formatted(value);
        } else if (type instanceof ColumnType.Vector
                || (type instanceof ColumnType.Decimal decimal && decimal.precision() > LONG_DECIMAL_DIGITS)) {
            return "CAST(" + value + " AS VARCHAR)";
        }
        return value;
    }

    /** The select list of a row's identity. */
    String identity() {
        return each(", ", i -> part(i) + " AS k" + i);
    }

    /** The columns of a relation of identities. */
    String names() {
        return each(", ", i -> "k" + i);
    }

    /** The condition that row {@code t} has the identity {@code s}. */
    String matches() {
        return each(" AND ", i -> part(i) + " = s.k" + i);
    }

    /** The rows {@code t} of a relation that have one of some identities, to follow FROM. */
    String among(String rows, String identities) {
        return rows + " t SEMI JOIN " + identities + " s ON " + matches();
    }

    /** A batch as a relation with the table's columns. */
    String relation(RowBatch batch) {
        return "(FROM (" + batch.select() + ") decoded(" + layout.columnNames() + "))";
    }

    /** A key in a relation of identities, as text for people. */
    String shownKey() {
        return "concat_ws(', ', " + each(", ", i -> "CAST(k" + i + " AS VARCHAR)") + ")";
    }

    private String part(int index) {
        return isKeyed() ? "t." + layout.key().get(index).sqlName() : hash();
    }

    private String each(String separator, IntFunction<String> text) {
        return IntStream.range(0, Math.max(1, layout.key().size()))
                .mapToObj(text)
                .collect(Collectors.joining(separator));
    }
}
