package dev.sideduck.replicator.batch;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.schema.Column;
import dev.sideduck.replicator.types.Codec;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A replicated column, with its place among the source's columns. */
public record LayoutColumn(Column definition, int sourceIndex, Codec codec) {
    public String name() {
        return definition.name();
    }

    /** The DuckDB expression for a constant. If it is not plain ASCII, the column leaves that set. */
    public String constant(@Nullable String text, Set<String> plainAscii) {
        if (text == null) {
            return "NULL";
        }
        ByteSink bytes = new ByteSink();
        bytes.put(text);
        if (!TextScan.isPlainAscii(bytes)) {
            plainAscii.remove(name());
        }
        return codec.constant(text);
    }

    public String sqlName() {
        return DuckSql.identifier(name());
    }
}
