package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.ColumnDefault;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column as a statement defines it, before the table's and the server's defaults apply. */
record ColumnSpec(
        String name,
        Type type,
        Set<Attribute> attributes,
        @Nullable Literal defaultValue,
        ColumnDefault.@Nullable Generated generated,
        String comment) {

    enum Attribute {
        NULL,
        NOT_NULL,
        AUTO_INCREMENT,
        ON_UPDATE_NOW,
        INVISIBLE
    }

    /**
     * A data type by one of MySQL's main names, in upper case.
     *
     * @param sizes the numbers in its parentheses
     */
    record Type(
            String name,
            List<Long> sizes,
            boolean unsigned,
            boolean zerofill,
            List<Literal> labels,
            CharsetSpec charset,
            @Nullable Long srid) {

        Type with(CharsetSpec newCharset, @Nullable Long newSrid) {
            return new Type(name, sizes, unsigned, zerofill, labels, newCharset, newSrid);
        }

        int size(int index, int fallback) {
            return index < sizes.size() ? Math.toIntExact(sizes.get(index)) : fallback;
        }
    }

    boolean has(Attribute attribute) {
        return attributes.contains(attribute);
    }
}
