package dev.sideduck.replicator.batch;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.types.Codec;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A replicated column, with its place among the source's columns. */
public record LayoutColumn(Column definition, int sourceIndex, Codec codec) {
    public String name() {
        return definition.name();
    }

    /** The DuckDB expression for a constant. The facts that it goes against leave the set. */
    public String constant(@Nullable String text, Set<TextFact> textFacts) {
        if (text == null) {
            return "NULL";
        }
        ByteSink bytes = new ByteSink();
        bytes.put(text);
        TextScan.check(bytes, name(), textFacts);
        return codec.constant(text);
    }

    /** For long values zstd is twice as quick to write as DuckDB's own choice, half the size, and a fifth slower to scan. */
    public String declaration() {
        ColumnType type = definition.type();
        boolean isLong = type instanceof ColumnType.Json
                || (type instanceof ColumnType.Text text && text.size().compareTo(ColumnType.Size.TINY) > 0)
                || (type instanceof ColumnType.Binary binary && binary.size().compareTo(ColumnType.Size.TINY) > 0);
        return sqlName() + " " + codec.duckType() + (isLong ? " USING COMPRESSION zstd" : "");
    }

    /** The same column under another name. */
    public LayoutColumn named(String name) {
        return new LayoutColumn(
                new Column(name, definition.type(), true, definition.defaultValue(), false, false, null, ""),
                sourceIndex,
                codec);
    }

    /** In characters or bytes; 0 for a type whose values are always short. */
    long greatestLength() {
        ColumnType type = definition.type();
        if (type instanceof ColumnType.Text text) {
            return text.length();
        } else if (type instanceof ColumnType.Binary binary) {
            return binary.length();
        } else if (type instanceof ColumnType.Vector vector) {
            return (long) Float.BYTES * vector.dimensions();
        }
        return type instanceof ColumnType.Json || type instanceof ColumnType.Geometry ? Integer.MAX_VALUE : 0;
    }

    public String sqlName() {
        return DuckSql.identifier(name());
    }
}
