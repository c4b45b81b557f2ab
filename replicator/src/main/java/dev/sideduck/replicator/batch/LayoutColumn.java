package dev.sideduck.replicator.batch;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.TextFact;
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

    public String sqlName() {
        return DuckSql.identifier(name());
    }
}
